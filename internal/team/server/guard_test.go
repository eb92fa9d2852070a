package server_test

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/team"
	"github.com/tacit-memory/tacit/internal/team/server"
)

func (w *world) request(route, token string, body io.Reader) (int, string) {
	method, path, _ := strings.Cut(strings.Replace(route, "{project}", domain.TeamProjectID(shop), 1), " ")
	req, err := http.NewRequestWithContext(w.t.Context(), method, w.url+path, body)
	require.NoError(w.t, err)
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(req)
	require.NoError(w.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(w.t, err)
	return response.StatusCode, string(answer)
}

func TestEveryRouteChecksItsCaller(t *testing.T) {
	w := newWorld(t)
	ada, removed, replaced := w.laptop("ada", shop), w.laptop("bo", shop), w.laptop("cy", shop)
	outsider := w.laptop("di", "example.com/acme/payroll")
	ada.add(decision("use cents"))
	ada.sync()
	require.NoError(t, w.ledger.RemoveMember(t.Context(), domain.MemberID("bo")))
	w.token("cy")

	for route, outsiders := range map[string]int{
		team.RouteHello: http.StatusOK, team.RouteCheckIn: http.StatusOK, team.RouteNews: http.StatusOK,
		team.RouteFeed: http.StatusForbidden, team.RouteUpload: http.StatusForbidden, team.RouteLeave: http.StatusForbidden,
		team.RouteImprove: http.StatusForbidden, team.RouteAnalyse: http.StatusBadRequest,
		team.RouteJoin: http.StatusBadRequest, // the project's id is not enough: it takes its key
	} {
		for token, want := range map[string]int{
			"": http.StatusUnauthorized, "tacit_guess": http.StatusUnauthorized,
			removed.token: http.StatusUnauthorized, replaced.token: http.StatusUnauthorized, outsider.token: outsiders,
		} {
			status, answer := w.request(route, token, strings.NewReader("{}"))
			assert.Equal(t, want, status, route)
			assert.NotContains(t, answer, "cents", route)
			assert.NotContains(t, answer, domain.TeamProjectID(shop), route)
		}
	}
	_, answer := w.request(team.RouteFeed, ada.token, nil)
	require.Contains(t, answer, "cents")
	_, err := w.ledger.Bearer(t.Context(), ada.token, "")
	require.ErrorIs(t, err, domain.ErrUnknownToken, "the ledger has only the token's hash")
}

func TestBadRequestsAreRefusedWithTheCause(t *testing.T) {
	w := newWorld(t)
	token := w.laptop("ada", shop).token
	for cause, tt := range map[string]struct {
		body   io.Reader
		status int
	}{
		"16 MiB":       {io.MultiReader(bytes.NewReader(make([]byte, team.MaxRequestBytes+1))), http.StatusRequestEntityTooLarge},
		"100000 items": {strings.NewReader(`{"cards":[{}` + strings.Repeat(`,null`, team.MaxRequestItems) + `]}`), http.StatusRequestEntityTooLarge},
		"JSON":         {strings.NewReader(`{"cards":7}`), http.StatusBadRequest},
		"NUL":          {strings.NewReader(`{"forgotten_cards":["a\u0000"]}`), http.StatusBadRequest},
		"no id":        {strings.NewReader(`{"talk":[{}]}`), http.StatusBadRequest},
		"500 items":    {strings.NewReader(`{"revived":["a"` + strings.Repeat(`,"a"`, domain.MaxUploadItems) + `]}`), http.StatusBadRequest},
		"{}":           {strings.NewReader(`{"forgotten_cards":["a\\u0000"],"cards":[{}],"reviews":[{}]}`), http.StatusOK},
	} {
		status, answer := w.request(team.RouteUpload, token, tt.body)
		assert.Equal(t, tt.status, status, cause)
		assert.Contains(t, answer, cause)
	}
	_, answer := w.request(team.RouteCheckIn, token, strings.NewReader(`{"directives":[{}`+strings.Repeat(`,{}`, domain.MaxUploadItems)+`]}`))
	require.Contains(t, answer, "500 items")
	_, answer = w.request(team.RouteNews, token, strings.NewReader(`{"seen":{"p":0`+strings.Repeat(`,"p":0`, 2*team.MaxRequestItems)+`}}`))
	require.Contains(t, answer, "100000 items")
	for _, list := range []string{"marks", "given"} {
		body := `{"talk":[{"conversation":"s","` + list + `":[{}` + strings.Repeat(`,{}`, domain.MaxUploadItems) + `]}]}`
		_, answer = w.request(team.RouteUpload, token, strings.NewReader(body))
		require.Contains(t, answer, "500 items")
	}
}

func TestARequestOfExactlyTheLimitIsTakenAndItsTextCut(t *testing.T) {
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	const start, end = `{"talk":[{"conversation":"s","digests":[{"id":"t","prompt":"`, `"}]}]}`
	text := strings.Repeat(",", team.MaxRequestBytes-len(start+end))
	status, answer := w.request(team.RouteUpload, ada.token, strings.NewReader(start+text+end))
	require.Equal(t, http.StatusOK, status, answer)
	turn, err := w.ledger.MarkedTurn(t.Context(), domain.Scope{PersonID: domain.MemberID("ada"), ProjectID: ada.scope.ProjectID}.Qualify("t"))
	require.NoError(t, err)
	require.Len(t, turn.Prompt, domain.MaxDigestChars)
}

func TestCardsWithLongListsJamNothing(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	for title, cues := range map[string]int{"too many": team.MaxRequestItems, "many": team.MaxRequestItems / 2, "more": team.MaxRequestItems / 2, "plain": 0} {
		card := decision(title)
		card.Cues = slices.Repeat([]string{"x"}, cues)
		ada.load(card)
	}
	syncAll(ada, bo)
	require.Equal(t, []string{"many", "more", "plain"}, bo.titles())
}

func TestOnlyAdmittedMembersJoinARestrictedProject(t *testing.T) {
	w := newWorld(t)
	project, ctx := domain.TeamProject(shop), t.Context()
	ada, bo := w.laptop("ada", shop), w.laptop("bo", "example.com/acme/blog")
	require.NoError(t, w.ledger.Restrict(ctx, project, true))
	require.NoError(t, ada.Client.Join(ctx, shop), "she was in it")
	require.ErrorIs(t, bo.Client.Join(ctx, shop), domain.ErrNotInProject)
	require.NoError(t, w.ledger.Admit(ctx, domain.MemberID("bo"), project))
	require.NoError(t, bo.Client.Join(ctx, shop))

	require.NoError(t, w.ledger.LeaveProject(ctx, domain.Scope{PersonID: domain.MemberID("bo"), ProjectID: project.ID}, true))
	require.NoError(t, w.ledger.Restrict(ctx, project, false))
	require.NoError(t, w.ledger.RemoveMember(ctx, domain.MemberID("bo")))
	again := team.NewClient(config.Team{URL: w.url, Token: w.token("bo")})
	require.ErrorIs(t, again.Join(ctx, shop), domain.ErrNotInProject, "a new token lifts no bar")
	w.laptop("cy", shop)
}

func TestOneMembersHasteSlowsNoOther(t *testing.T) {
	w := newWorld(t, func(cfg *config.Config) { cfg.Pool.RequestsPerSecond = 1 })
	hasty, calm := w.token("ada"), w.token("bo")
	status := http.StatusOK
	for try := 0; status == http.StatusOK && try < 200; try++ {
		status, _ = w.request(team.RouteHello, hasty, nil)
	}
	require.Equal(t, http.StatusTooManyRequests, status)
	status, _ = w.request(team.RouteHello, calm, nil)
	require.Equal(t, http.StatusOK, status)
	_, err := team.NewClient(config.Team{URL: w.url, Token: hasty}).Hello(t.Context())
	require.NoError(t, err, "a laptop sits the limit out")
}

func TestBeyondLoopbackBothEndsInsistOnTLS(t *testing.T) {
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		_, err := server.Listen(addr, config.Pool{})
		require.ErrorContains(t, err, "needs TLS")
	}
	for _, host := range []string{"team.invalid", "localhost.invalid", "127.0.0.1.invalid"} {
		require.False(t, team.Loopback(host))
	}
	ended, end := context.WithCancel(t.Context()) // so that nothing is dialled, whatever the client decides
	end()
	_, err := team.NewClient(config.Team{URL: "http://team.invalid", Token: "t"}).Hello(ended)
	require.ErrorContains(t, err, "use https://")
}

func TestOverTLS(t *testing.T) {
	w := newWorld(t)
	donor := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	cfg := config.Default()
	cfg.Pool.CertFile, cfg.Pool.KeyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	require.NoError(t, os.WriteFile(cfg.Pool.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600))
	require.NoError(t, os.WriteFile(cfg.Pool.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	listener, err := server.Listen("127.0.0.1:0", cfg.Pool)
	require.NoError(t, err)
	api := server.Server{Ledger: w.ledger, Config: cfg, Log: slog.New(slog.DiscardHandler), Slots: func() int { return 0 }}
	go func() { _ = api.Serve(t.Context(), listener) }()

	settings := config.Team{URL: "https://" + listener.Addr().String(), Token: w.token("ada")}
	_, err = team.NewClient(settings).Hello(t.Context())
	require.ErrorAs(t, err, new(x509.UnknownAuthorityError))
	settings.CAFile = cfg.Pool.CertFile
	hello, err := team.NewClient(settings).Hello(t.Context())
	require.NoError(t, err)
	require.Equal(t, "ada", hello.Name)
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request went on") }))
	defer elsewhere.Close()
	front := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer front.Close()
	_, err := team.NewClient(config.Team{URL: front.URL, Token: "t"}).Hello(t.Context())
	require.ErrorContains(t, err, "307")
}
