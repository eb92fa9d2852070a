package test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/hook"
	"github.com/tacit-memory/tacit/test/harness"
)

func peakMegabytes(t *testing.T, pid int) int {
	status, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	require.NoError(t, err)
	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	require.NoError(t, err)
	return kilobytes * 1024 / 1e6
}

func TestLimits_RecordsAroundTheLimitTakeUnder200MB(t *testing.T) {
	t.Parallel()
	const limit, line = 64 << 20, "a line of a \"build\" log\n"
	l := harness.New(t)
	c := l.Conversation()
	escaped, err := json.Marshal(line)
	require.NoError(t, err)
	for _, size := range []int{limit - 1000, limit + 1000} {
		c.User("read the log")
		c.Shell("cat log", "DB_PASSWORD=swordfish99\n<private>my salary</private>"+strings.Repeat(line, size/(len(escaped)-2)), false)
	}
	c.User("remember that the log is huge")
	result := harness.JSON[struct {
		Turns, Cards int
		Unreadable   int `json:"unreadable_records"`
	}](l, "ingest", "--yes")[0]
	require.Equal(t, [3]int{3, 1, 1}, [3]int{result.Turns, result.Cards, result.Unreadable})
	require.NotEmpty(t, l.FilesHolding("DB_PASSWORD=[redacted:"))
	require.Empty(t, l.FilesHolding("swordfish99"))
	require.Empty(t, l.FilesHolding("my salary"))
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

func TestLimits_GiantRecordsOfSmallPartsTakeUnder200MB(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	image := `{"type":"image","source":{"data":"` + strings.Repeat("QUJD", 150_000) + `"}}`
	page := `{"type":"text","text":"` + strings.Repeat("a line of a log ", 3000) + `"}`
	for i, part := range []string{`{}`, `{"type":"text","text":"a line of a log"}`, image, page} {
		id := strconv.Itoa(i)
		l.Write(".claude/projects/shop/"+id+".jsonl", `{"type":"user","message":{"content":[`+strings.Repeat(part+",", 60<<20/(len(part)+1))+
			`{}]},"uuid":"`+id+`","sessionId":"`+id+`"}`+"\n"+`{"type":"user","message":{"content":"remember that log `+id+` is huge"}}`+"\n")
	}
	require.Contains(t, l.Run("ingest", "--yes"), "4 new cards. Skipped 3 records")
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

// A record is cut only above 8 MiB, so what grows as it is read is worst just below that.
func TestLimits_RecordsThatGrowAsTheyAreReadTakeUnder200MB(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	const size = 7 << 20
	for _, unit := range []string{"secret=a ", "remember: the log is huge\n", "<ide_selection>a</ide_selection>"} {
		l.Conversation().User(strings.Repeat(unit, size/(len(unit)+strings.Count(unit, "<")*len(`u003cu003e`)+1)))
	}
	l.Write(".claude/projects/shop/answer.jsonl", `{"type":"user","sessionId":"s","message":{"content":"go"}}`+"\n"+strings.Repeat(
		`{"type":"assistant","message":{"id":"one","content":[{"type":"text","text":"`+strings.Repeat("a log ", size/6)+`"}]}}`+"\n", 25))
	require.Contains(t, l.Run("ingest", "--yes"), "4 new turns")
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

func TestLimits_LargeRecordsOfSeveralTranscriptsTakeUnder200MB(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	for range 6 {
		c := l.Conversation()
		c.User("read the logs")
		for range 3 {
			c.Shell("cat log", "DB_PASSWORD=swordfish99\n"+strings.Repeat("a line of a log\n", 450_000), false)
		}
	}
	require.Contains(t, l.Run("ingest", "--yes"), "42 new events")
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

func TestLimits_HookInputJustUnderTheLimitIsTakenIn(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "the daemon is up")
	c := l.Conversation()
	c.User("remember that the canary region is eu-north")
	c.Assistant("Noted.")
	for kind, key := range map[string]string{"stop": "last_assistant_message", "prompt": "prompt"} {
		padding := strings.Repeat("x", 16<<20-len(c.Payload("Event", key, "")))
		payload := c.Payload("Event", key, padding)
		harness.Await(t, "a hook that has the time", func() bool {
			cmd := l.Command("tacit-hook", kind)
			cmd.Stdin = bytes.NewReader(payload)
			require.Equal(t, harness.Result{}, l.Finish(cmd))
			l.Run("wait")
			return strings.Contains(l.Run("search", "canary region"), "eu-north")
		})
	}
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

func TestLimits_HookInputOfSmallPartsTakesUnder200MB(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("wait")
	for _, content := range []string{"[" + strings.Repeat("0,", 2<<20) + "0]", strings.Repeat("[", 2<<20) + strings.Repeat("]", 2<<20)} {
		cmd := l.Command("tacit-hook", "tool-failure", "--client", "gemini")
		cmd.Stdin = strings.NewReader(`{"session_id":"s","tool_response":{"llmContent":` + content + `}}`)
		require.Equal(t, harness.Result{}, l.Finish(cmd))
	}
	l.Run("wait")
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

func TestLimits_AGiantPromptOfSecretsTakesUnder200MB(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "the canary region is eu-north")
	prompt := "which canary region?\n" + strings.Repeat("secret=a ", 15<<20/9)
	payload := l.Conversation().Payload("UserPromptSubmit", "prompt", prompt)
	socket, err := home.Dir(l.Home).Dial(t.Context(), home.HookSocket) // a hook would give up before the answer
	require.NoError(t, err)
	defer socket.Close()
	require.NoError(t, json.NewEncoder(socket).Encode(hook.Request{Kind: hook.Prompt, Client: "claude-code", Size: len(payload)}))
	_, err = socket.Write(payload)
	require.NoError(t, err)
	_, err = io.Copy(io.Discard, socket)
	require.NoError(t, err)
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

func TestLimits_ThePageTakesARequestOfExactlyTheLimit(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	page := l.Page()
	for size, want := range map[int]int{16 << 20: http.StatusOK, 16<<20 + 1: http.StatusRequestEntityTooLarge} {
		form := url.Values{"do": {"save"}, "padding": {""}}
		form.Set("padding", strings.Repeat("a", size-len(form.Encode())))
		request := page.Request("settings", form)
		request.Header.Set("Expect", "100-continue") // so that the answer is not lost to a closed connection
		status, _ := page.Send(request)
		require.Equal(t, want, status)
	}
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

func TestLimits_ThePageRefusesAGiantCardWithin200MB(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "the canary region is eu-north")
	page := l.Page()
	project := regexp.MustCompile(`<option value="([^"]+)"`).FindStringSubmatch(page.Get("memory"))[1]
	_, body := page.Send(page.Request("memory", url.Values{"do": {"remember"}, "project": {project}, "words": {strings.Repeat("secret:a ", 1<<20)}}))
	require.True(t, strings.Contains(body, "over the limit of"))
	require.Less(t, peakMegabytes(t, daemonPID(l)), 200)
}

func TestLimits_InjectedTextStaysUnderTheClientsCap(t *testing.T) {
	t.Parallel()
	const clientsCap = 10_000
	l := harness.New(t)
	l.Configure("[memory]\nstanding_chars = 8000\n")
	var cards strings.Builder
	for i := range 40 {
		fmt.Fprintf(&cards, `{"bucket":"preference","title":"Rule %d","fields":{"who":"user"},"quote":"rule %[1]d %s"}`+"\n", i, strings.Repeat("规则<", 60))
	}
	wide := strings.Repeat("🐤<", 300)
	fmt.Fprintf(&cards, `{"bucket":"gotcha","title":"The canary region is eu-north","body":%q,"fields":{"symptom":%[1]q,"fix":%[1]q},"quotes":[%s]}`,
		wide, strings.Repeat(`{"role":"user","text":"`+wide+`"},`, 4)+`{"role":"user","text":"the canary region is eu-north"}`)
	l.Run("import", l.Write("cards.jsonl", cards.String()))
	for lane, ask := range map[string]func(*harness.Conversation) string{
		"rule":     func(c *harness.Conversation) string { return c.Start("startup") },
		"eu-north": func(c *harness.Conversation) string { return c.Prompt("which canary region?") },
	} {
		var text string
		harness.Await(t, "a hook that has the time", func() bool {
			text = ask(l.Conversation())
			return strings.Contains(text, lane)
		})
		require.Less(t, len(text), clientsCap)
		require.Greater(t, len(text), clientsCap/2)
		require.Regexp(t, `</tacit-[a-z]+>$`, text)
	}
}
