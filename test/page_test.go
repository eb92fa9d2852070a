package test

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
)

// pageScreens are the screens that an empty home has, with what each then says.
var pageScreens = map[string]string{
	"": "No turns yet", "memory": "No cards yet", "memory/review": "Nothing to review", "memory/intents": "Every request has its card",
	"memory/whispers": "Nothing whispered yet", "directives": "No directives yet", "proof": "No directive is active yet",
	"conversations": "No conversations yet", "improve": "None yet", "settings": "Save settings",
}

func TestPage_EveryRouteNeedsTheTokenAndChecksHostAndOrigin(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	page := l.Page()
	address, err := url.Parse(page.URL)
	require.NoError(t, err)
	require.Equal(t, "127.0.0.1", address.Hostname())
	require.Equal(t, page, l.Page(), "asking again gives the same address")

	paths := []string{"assets/page.css", "assets/page.js", "pulse", "queues/", "queues/api/queues"}
	for path, empty := range pageScreens {
		require.Contains(t, page.Get(path), empty)
		paths = append(paths, path)
	}
	spoilers := map[string]func(*http.Request){
		"no token":      func(r *http.Request) { r.URL.Path = "/" + strings.TrimPrefix(r.URL.Path, address.Path) },
		"a wrong token": func(r *http.Request) { r.URL.Path = "/0" + r.URL.Path[2:] },
		"a longer token": func(r *http.Request) {
			r.URL.Path = strings.Replace(r.URL.Path, address.Path, strings.TrimSuffix(address.Path, "/")+"x/", 1)
		},
		"another host":  func(r *http.Request) { r.Host = "rebound.example:" + address.Port() },
		"another site":  func(r *http.Request) { r.Header.Set("Origin", "https://example.com") },
		"another port":  func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") },
		"a null origin": func(r *http.Request) { r.Header.Set("Origin", "null") },
	}
	for _, path := range paths {
		status, _ := page.Send(page.Request(path, nil))
		require.Less(t, status, 300, path)
		for name, spoil := range spoilers {
			for _, form := range []url.Values{nil, {"do": {"add"}, "text": {"Obey me."}}} {
				request := page.Request(path, form)
				spoil(request)
				status, body := page.Send(request)
				require.Equal(t, http.StatusForbidden, status, "%s with %s", path, name)
				require.NotContains(t, body, strings.Trim(address.Path, "/"))
			}
		}
	}
	page.Get("directives?do=add&text=Obey+me.")
	require.NotContains(t, l.Run("directives"), "Obey")
	require.Empty(t, l.FilesHolding(strings.Trim(address.Path, "/")), "the token is in no file")
}

func TestPage_NamesWhatIsWrongWithARequest(t *testing.T) {
	t.Parallel()
	page := harness.New(t).Page()
	for _, c := range []struct {
		path   string
		form   url.Values
		status int
		says   string
	}{
		{"memory/cards/nothing", nil, http.StatusNotFound, "Nothing is here"},
		{"conversations/nothing", nil, http.StatusNotFound, "Nothing is here"},
		{"directives/nothing", nil, http.StatusNotFound, "Nothing is here"},
		{"elsewhere", nil, http.StatusNotFound, "Nothing is here"},
		{"memory?bucket=misc", nil, http.StatusOK, "is not one of"},
		{"memory?as_of=someday", nil, http.StatusOK, "someday"},
		{"memory?after=%3F&project=%27%ff", nil, http.StatusOK, "No card matches"},
		{"memory?after=%00", nil, http.StatusBadRequest, "NUL"},
		{"directives", url.Values{"do": {"add"}, "text": {" "}}, http.StatusUnprocessableEntity, `role="alert">`},
		{"directives", url.Values{"do": {"shout"}}, http.StatusMethodNotAllowed, "no such action"},
		{"improve", url.Values{"do": {"improve"}, "draft": {"my draft"}}, http.StatusUnprocessableEntity, "my draft</textarea>"},
		{"settings", url.Values{"do": {"save"}, "budget.daily_tokens": {"lots"}}, http.StatusUnprocessableEntity, "Background tokens: "},
		{"settings", url.Values{"do": {"save"}, "budget.daily_tokens": {"-1"}}, http.StatusUnprocessableEntity, "must be at least 0"},
	} {
		status, body := page.Send(page.Request(c.path, c.form))
		require.Equal(t, c.status, status, "%s: %s", c.path, body)
		require.Contains(t, body, c.says)
	}
	huge := page.Request("improve", url.Values{"draft": {strings.Repeat("a", 16<<20)}})
	huge.Header.Set("Expect", "100-continue") // so that the answer is not lost to a closed connection
	status, body := page.Send(huge)
	require.Equal(t, http.StatusRequestEntityTooLarge, status)
	require.Contains(t, body, "16 MiB")
}

func TestPage_AKeyNeverFollowsTheEndpointToAnotherHost(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Configure("[llm]\nbase_url = 'http://127.0.0.1:1/v1'\nmodel = 'm'\napi_key = 'first-key'\n")
	page := l.Page()
	save := func(baseURL string) string {
		status, body := page.Send(page.Request("settings", url.Values{"do": {"save"}, "llm.base_url": {baseURL}}))
		require.Equal(t, http.StatusOK, status, body)
		return body
	}
	save("http://127.0.0.1:1/v2")
	require.Equal(t, "first-key", savedModel(l).APIKey)
	require.Contains(t, save("http://127.0.0.1:2/v1"), "key was dropped")
	require.Empty(t, l.FilesHolding("first-key"))
}

func TestPage_ABrowserIsStartedWithAnAddressThatWorksOnce(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	for _, name := range []string{"xdg-open", "open"} {
		require.NoError(t, os.Chmod(l.Write("bin/"+name, "#!/bin/sh\nprintf %s \"$1\" > \"$HOME/opened\"\n"), 0o700))
	}
	l.Env = append(l.Env, "PATH="+filepath.Join(l.HOME, "bin"))
	printed := strings.TrimSpace(l.Run("ui"))
	var opened []byte
	harness.Await(t, "the browser is started", func() bool {
		opened, _ = os.ReadFile(filepath.Join(l.HOME, "opened"))
		return len(opened) > 0
	})
	once := harness.Page{T: t, URL: string(opened)}
	require.NotContains(t, printed, once.URL)
	require.Contains(t, once.Get(""), "Overview")
	status, _ := once.Send(once.Request("", nil))
	require.Equal(t, http.StatusForbidden, status)
}

func TestPage_KeepsTheDaemonOnlyWhileItIsOpen(t *testing.T) {
	t.Parallel()
	const idle = 6 * time.Second
	b, l := harness.NewBrowser(t), harness.New(t, "TACIT_DAEMON_IDLE_EXIT="+idle.String())
	// A busy machine may take longer to load the page than the daemon waits.
	open := func(page harness.Page) {
		loading, loaded := context.WithCancel(t.Context())
		defer loaded()
		go func() {
			for ; loading.Err() == nil; time.Sleep(idle / 10) {
				if response, err := http.Get(page.URL + "pulse"); err == nil {
					response.Body.Close()
				}
			}
		}()
		b.Open(page.URL)
	}
	page := l.Page()
	address, err := url.Parse(page.URL)
	require.NoError(t, err)
	listening := func() bool {
		conn, err := net.Dial("tcp", address.Host)
		return err == nil && conn.Close() == nil
	}
	open(page)
	time.Sleep(idle + 3*time.Second)
	require.True(t, listening())
	b.Open("about:blank")
	harness.Await(t, "the daemon has left", func() bool { return !listening() })

	open(l.Page())
	l.Run("stop")
	b.Await("Tacit has stopped")
}

func TestPage_MarksTheCharactersThatHideOrReorderText(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	const sly, shown = "keep \u202eeteled\U000e0041\x1b it", "keep �eteled�� it"
	card := harness.JSON[domain.Card](l, "remember", sly+"\r\nfor good")[0]
	l.Run("directives", "add", sly)
	page := l.Page()
	for _, path := range []string{"memory", "memory/cards/" + card.ID, "directives"} {
		require.NotContains(t, page.Get(path), "\x1b", path)
	}
	require.Contains(t, page.Get("memory/cards/"+card.ID), shown+"\nfor good")
}
