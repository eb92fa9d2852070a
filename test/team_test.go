package test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/chaos"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

const (
	decisionSaid  = "We decided to store invoice totals as integer cents, because floats lost a penny"
	decisionAsked = "how should I store invoice totals, as cents or floats?"
)

func centsDecision() scripted.Card {
	return scripted.Card{Bucket: "decision", Citing: "integer cents", Args: scripted.Args{
		"title": "Store invoice totals as integer cents", "rationale": "floats lost a penny",
	}}
}

func teamCards(l *harness.Laptop) []domain.Card { return harness.JSON[domain.Card](l, "export") }

func TestTeam_ADecisionReachesATeammateByItself(t *testing.T) {
	t.Parallel()
	model := scripted.New(t)
	model.Propose(centsDecision())
	team := harness.NewTeam(t, repotest.PostgresURL(t), 3, model.Env()...)
	ada, bo := team.Sharer("ada"), team.Sharer("bo") // neither laptop has a model

	ada.Conversation().Turn(decisionSaid, "Understood.")
	said := time.Now()
	harness.Await(t, "the whisper", func() bool {
		return strings.Contains(bo.Conversation().Prompt(decisionAsked), "[teammate ada] “"+decisionSaid+"”")
	})
	t.Log("whispered after", time.Since(said))

	// The same lesson, learned again, is one card that rests on both.
	bo.Conversation().Turn("Our rule is integer cents for invoice totals", "Understood.")
	bo.Run("team", "sync")
	ada.Run("team", "sync")
	cards := teamCards(ada)
	require.Len(t, cards, 1)
	require.Equal(t, 1, cards[0].Reinforced)
	require.Equal(t, []string{"", "bo"}, []string{cards[0].Quotes[0].Author, cards[0].Quotes[1].Author})

	team.Server.Kill()
	bo.Run("stop")
	later := bo.Conversation()
	later.Start("startup")
	require.Contains(t, bo.Run("wait"), "team_unreachable")
	require.Contains(t, later.Prompt(decisionAsked), decisionSaid)
	bo.Run("remember", "the staging database is reset on Sundays")
	require.Contains(t, bo.Try("team", "sync").Stderr, "cannot be reached")
	team.Server.Start()
	harness.Await(t, "what was queued offline", func() bool { return strings.Contains(ada.Run("export"), "reset on Sundays") })

	bo.Run("forget", "--yes", cards[0].ID)
	harness.Await(t, "forgetting", func() bool { return len(ada.FilesHolding("lost a penny")) == 0 })
	require.Empty(t, bo.FilesHolding("lost a penny"))
	require.Len(t, teamCards(ada), 1)

	ada.Run("remember", "releases are cut from the trunk on Tuesdays")
	harness.Await(t, "a typed card", func() bool { return strings.Contains(bo.Run("export"), "on Tuesdays") })
	team.Host.Run("team", "remove-member", "bo")
	harness.Await(t, "the removal", func() bool { return len(bo.FilesHolding("on Tuesdays")) == 0 })
	require.Contains(t, bo.Try("team", "sync").Stderr, "removed from the team")
	require.Contains(t, bo.Run("export"), "reset on Sundays", "their own words stay theirs")

	ada.Run("team", "leave")
	require.Empty(t, ada.FilesHolding("reset on Sundays"))
	require.Empty(t, ada.FilesHolding("tacit_"), "the token is gone")
	require.Contains(t, ada.Run("export"), "on Tuesdays")
}

func TestTeam_AContradictionGoesToReview(t *testing.T) {
	t.Parallel()
	model := scripted.New(t)
	model.Propose(centsDecision(), scripted.Card{Bucket: "decision", Citing: "decimal strings", Superseding: "integer cents", Args: scripted.Args{
		"title": "Store invoice totals as decimal strings", "rationale": "some currencies have three places",
	}})
	team := harness.NewTeam(t, repotest.PostgresURL(t), 1, model.Env()...)
	ada, bo := team.Sharer("ada"), team.Sharer("bo")
	ada.Conversation().Turn(decisionSaid, "Understood.")
	ada.Run("wait")
	bo.Conversation().Turn("Store invoice totals as decimal strings from now on", "Understood.")
	bo.Run("wait")
	ada.Run("team", "sync")

	require.Len(t, harness.JSON[domain.Card](ada, "search", "invoice totals"), 2, "both stand")
	reviews := harness.JSON[memory.Suggestion](ada, "review")
	require.Len(t, reviews, 1)
	ada.Run("review", "accept", reviews[0].ID)
	ada.Run("team", "sync")
	bo.Run("team", "sync")
	for _, l := range []*harness.Laptop{ada, bo} {
		require.Empty(t, harness.JSON[memory.Suggestion](l, "review"))
		found := harness.JSON[domain.Card](l, "search", "invoice totals")
		require.Len(t, found, 1)
		require.Equal(t, "Store invoice totals as decimal strings", found[0].Title)
		require.Equal(t, 2, found[0].Version)
	}
}

// wiretap is a proxy that keeps every byte of the bodies that pass it.
type wiretap struct {
	*httptest.Server
	mu       sync.Mutex
	up, down bytes.Buffer
}

func newWiretap(t *testing.T, target string) *wiretap {
	to, err := url.Parse(target)
	require.NoError(t, err)
	w := &wiretap{}
	keep := func(into *bytes.Buffer, body io.ReadCloser) io.ReadCloser {
		text, _ := io.ReadAll(body)
		w.mu.Lock()
		defer w.mu.Unlock()
		into.Write(text)
		return io.NopCloser(bytes.NewReader(text))
	}
	proxy := &httputil.ReverseProxy{
		Rewrite:        func(r *httputil.ProxyRequest) { r.SetURL(to) },
		ModifyResponse: func(r *http.Response) error { r.Body = keep(&w.down, r.Body); return nil },
		ErrorHandler:   func(rw http.ResponseWriter, _ *http.Request, _ error) { rw.WriteHeader(http.StatusBadGateway) },
	}
	w.Server = httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		keep(&w.up, io.NopCloser(strings.NewReader(r.URL.Path)))
		r.Body = keep(&w.up, r.Body)
		proxy.ServeHTTP(rw, r)
	}))
	t.Cleanup(func() {
		w.CloseClientConnections()
		w.Close()
	})
	return w
}

func (w *wiretap) bytes() (up, down string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.up.String(), w.down.String()
}

func TestTeam_WhatIsPersonalReachesNobodyElse(t *testing.T) {
	t.Parallel()
	const directive = "Check the quokka fixtures before editing."
	model := scripted.New(t)
	model.Propose(centsDecision(), scripted.Card{Bucket: "preference", Citing: "wombat", Args: scripted.Args{"title": "Prefers wombat style commits", "who": "user"}})
	model.When(scripted.Offers("report"), scripted.Call("report", scripted.Args{
		"problems":        []scripted.Args{{"kind": "missing_context", "severity": "high", "what": "the axolotl file was not named", "why": "it guessed"}},
		"improved_prompt": "Name the axolotl file.", "explanation": "axolotl",
	}))
	model.When(scripted.Offers("set_directives"), scripted.Call("set_directives", scripted.Args{"directives": []scripted.Args{{"text": directive}}}))
	team := harness.NewTeam(t, repotest.PostgresURL(t), 2, model.Env()...)
	adas, bos := newWiretap(t, team.URL), newWiretap(t, team.URL)
	ada, bo := team.Member("ada", adas.URL, "TZ=Asia/Tokyo"), team.Member("bo", bos.URL)

	private := ada.In(ada.Repository("diary", "git@example.com:ada/diary.git"))
	private.Conversation().Turn("remember that the narwhal project is secret", "Noted.")
	ada.Run("remember", "--global", "I like pangolin names")
	ada.Run("directives", "add", "Answer like a capybara.")
	ada.Run("remember", "the build needs Go 1.26")
	ada.Run("wait")
	refused := ada.Try("team", "share")
	require.NotZero(t, refused.Status, "nobody said yes")
	require.Contains(t, refused.Stdout, "1 now, and each new one")
	sent, _ := adas.bytes()
	require.Equal(t, "/v1/me", sent, "joining checks the token, and nothing else leaves")

	ada.Run("team", "share", "--yes")
	bo.Run("team", "share", "--yes")
	const secret = "sk-proj-Zq81xVb4TnK07wLmRc2HfYs9DgUe5PjA3oNiXt6B"
	talk := ada.Conversation()
	talk.Start("startup")
	talk.Turn(decisionSaid, "Understood.")
	talk.Turn("I prefer wombat style commits", "Understood.")
	for range 3 {
		talk.Prompt("fix the tapir test, the key is " + secret)
		talk.Shell("go test ./tapir", "FAIL tapir", true)
		talk.Assistant("The tapir test passes now.")
		talk.Stop()
	}
	private.Conversation().Turn("no, the narwhal is wrong", "Sorry.")
	ada.Run("wait")
	bo.Run("team", "sync")

	// The pool did all four kinds of work, and its owner has the results.
	opening := ada.Conversation().Start("startup")
	for _, own := range []string{directive, "capybara", "wombat", "pangolin"} {
		require.Contains(t, opening, own)
	}
	require.NotEmpty(t, ada.FilesHolding("axolotl"), "the reports came back")
	require.Contains(t, team.Host.Run("team", "members", "--json"), "Asia/Tokyo")

	sent, _ = adas.bytes()
	for _, word := range []string{"narwhal", "diary", "pangolin", "capybara", secret, ada.HOME, talk.Session} {
		require.NotContains(t, sent, word)
	}
	_, received := bos.bytes()
	require.Contains(t, received, decisionSaid)
	require.Contains(t, received, "the build needs Go 1.26")
	for _, word := range []string{"wombat", "quokka", "axolotl", "tapir", "Tokyo"} {
		require.NotContains(t, received, word)
		require.Empty(t, bo.FilesHolding(word))
	}

	// A trial counts the turns that were given its directive, and the user's commands reach the pool.
	trial := ada.Conversation()
	trial.Start("startup")
	trial.Turn("add a footer to the page", "Done.")
	trial.Turn("add a header as well", "Done.")
	ada.Run("wait")
	pooled := func() (d domain.Directive) {
		for _, d = range harness.JSON[domain.Directive](ada, "directives") {
			if d.Text == directive {
				return d
			}
		}
		return domain.Directive{}
	}
	require.Contains(t, ada.Run("directives"), "trial 2/10")
	ada.Run("directives", "off", pooled().ID)
	require.NotContains(t, ada.Conversation().Start("startup"), directive)
	ada.Run("team", "sync")
	require.Equal(t, domain.DirectiveOff, pooled().State)
	ada.Run("directives", "receipt", pooled().ID)
}

func TestTeam_ThePoolAnalysesLearnsAndImprovesForALaptopWithoutAModel(t *testing.T) {
	t.Parallel()
	model := steeringModel(t, testFirst)
	rewriting := scripted.Offers("rewrite")
	model.When(rewriting, scripted.Call("rewrite", scripted.Args{"improved_prompt": "Fix it, then test it.", "explanation": "Adds a check."}))
	model.When(scripted.Offers("add_style_rules"), scripted.Call("add_style_rules", scripted.Args{"rules": []string{"Add no second sentence."}}))
	team := harness.NewTeam(t, repotest.PostgresURL(t), 1, model.Env()...)
	ada := team.Sharer("ada")
	c, _ := opened(ada)
	talk(c, 3, 0)
	ada.Run("wait")

	require.Contains(t, ada.Run("analyze"), "missing_verification (high)")
	require.Contains(t, ada.Run("learn"), testFirst)
	require.Len(t, model.Requests(scripted.Offers("report")), 3)
	require.Regexp(t, `run +run_\w+, scripted, [1-9]\d+ tokens`, ada.Run("directives", "receipt", directivesOf(ada)[testFirst].ID))

	for range 3 {
		rewrite := harness.JSON[domain.Rewrite](ada, "improve", "fix it")[0]
		require.Equal(t, "Fix it, then test it.", rewrite.Improved)
		ada.Run("improve", "--apply", rewrite.ID)
		ada.Run("improve", "--down", rewrite.ID, "--reason", "too wordy")
	}
	require.Contains(t, ada.Run("wait"), "settled")
	ada.Run("improve", "fix it")
	require.Regexp(t, "(?s)report 2.*Add no second sentence.*too wordy", model.Requests(rewriting)[3].Prompt())

	private := ada.In(ada.Repository("diary", "git@example.com:ada/diary.git"))
	private.Conversation().Turn("add a narwhal page", "Done.")
	ada.Run("wait")
	require.Contains(t, private.Try("improve", "fix the narwhal").Stderr, "no model is configured")
	require.Contains(t, private.Run("analyze"), "no model is configured")
	require.Contains(t, private.Run("learn"), "no model is configured")
	require.Empty(t, model.Requests(scripted.Contains("narwhal")))

	model.When(rewriting, scripted.Fail(http.StatusUnauthorized, "bad key"))
	require.Contains(t, ada.Try("improve", "fix it").Stderr, "cannot rewrite it now (bad_key)")
}

func TestTeam_WhatAMemberAsksForHasItsOwnDailyCap(t *testing.T) {
	t.Parallel()
	model := steeringModel(t, testFirst)
	model.When(scripted.Offers("rewrite"), scripted.Reply{InputTokens: 999_999, OutputTokens: 1}.
		And("rewrite", scripted.Args{"improved_prompt": "Fix it, then test it.", "explanation": "Adds a check."}))
	team := harness.NewTeam(t, repotest.PostgresURL(t), 1, model.Env()...)
	ada, bo := team.Sharer("ada"), team.Sharer("bo")
	ada.Run("improve", "fix it")
	require.Contains(t, ada.Try("improve", "fix it").Stderr, "budget_spent")
	bo.Run("improve", "fix it")

	c, _ := opened(ada)
	talk(c, 3, 1)
	ada.Run("wait")
	require.JSONEq(t, `{"result":"waiting","reason":"budget_spent"}`, ada.Run("analyze", "--json"))
	require.Len(t, model.Requests(scripted.Offers("report")), 1, "the correction is analysed as ever")
}

func TestTeam_WithoutAModelOrWorkersNothingHangsOrIsLost(t *testing.T) {
	t.Parallel()
	team := harness.NewTeam(t, repotest.PostgresURL(t), 0)
	ada, bo := team.Member("ada", team.URL), team.Sharer("bo")
	ada.Run("team", "share", "--yes")
	ada.Conversation().Turn("Remember that staging deploys go through the blue pipeline", "Noted.")
	require.Contains(t, ada.Run("team", "sync"), "No worker is running")
	require.Contains(t, ada.Run("analyze"), "no_worker")

	team.Host.Run("team", "restrict", "Example.com/Acme/Shop")
	cy := team.Member("cy", team.URL)
	require.Contains(t, cy.Try("team", "share", "--yes").Stderr, "closed to you")
	team.Host.Run("team", "admit", "cy", "git@example.com:acme/shop.git")
	cy.Run("team", "share", "--yes")
	for _, blank := range [][]string{{"restrict", " "}, {"admit", "cy", ""}, {"remove-member", "cy", "--project", ""}} {
		require.Contains(t, team.Host.Try(append([]string{"team"}, blank...)...).Stderr, "name the project")
	}

	team.AddWorkers(1)
	harness.Await(t, "the card", func() bool { return strings.Contains(bo.Run("export"), "blue pipeline") })
	require.Contains(t, ada.Run("team", "sync"), "no_model")

	ada.In(ada.Repository("diary", "git@example.com:ada/diary.git")).Run("remember", "the diary is private")
	require.Contains(t, ada.Try("project", "merge", "diary").Stderr, "go to the team too")

	// Forgetting a project takes back the member's own words, and no one else's.
	bo.Run("remember", "the cache is warmed at six")
	bo.Run("team", "sync")
	ada.Run("forget", "--yes", "--project")
	ada.Run("team", "sync")
	bo.Run("team", "sync")
	require.Len(t, teamCards(bo), 1)
	require.Empty(t, bo.FilesHolding("blue pipeline"))
	require.Empty(t, teamCards(ada))
}

func TestTeam_SyncNamesWhatAProxyRefused(t *testing.T) {
	t.Parallel()
	team := harness.NewTeam(t, repotest.PostgresURL(t), 0)
	to, err := url.Parse(team.URL)
	require.NoError(t, err)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/uploads") {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		httputil.NewSingleHostReverseProxy(to).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	ada := team.Member("ada", proxy.URL)
	ada.Run("remember", "the cache is warmed at six")
	require.Contains(t, ada.Try("team", "share", "--yes").Stderr, "413 Request Entity Too Large")
}

func TestChaos_Team(t *testing.T) {
	t.Parallel()
	chaos.Run(t, chaos.Plan{
		Seed: *chaosSeed, Kills: *chaosKills / 2, Team: true,
		Faults: scaled(chaos.RestartPostgres, chaos.RestartPostgres, chaos.FlushQueue, chaos.RestartRedis, chaos.DeliverTwice, chaos.Overrun),
	})
}

func TestTeam_ComposeFileIsValidAndHasNoDefaultPassword(t *testing.T) {
	t.Parallel()
	compose := harness.Need(t, "docker-compose")
	settings := []string{"POSTGRES_PASSWORD=a", "REDIS_PASSWORD=b", "GRAFANA_PASSWORD=c", "TACIT_TLS_DIR=/srv/tls"}
	config := func(env []string) (string, error) {
		cmd := exec.Command(compose, "--env-file", filepath.Join(harness.Root(), "deploy", ".env.example"), "-f", filepath.Join(harness.Root(), "deploy", "compose.yaml"), "config")
		cmd.Env = slices.Concat(env, []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin"})
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	resolved, err := config(settings)
	require.NoError(t, err, resolved)
	for _, mount := range regexp.MustCompile(regexp.QuoteMeta(harness.Root())+`/deploy/[\w./-]+`).FindAllString(resolved, -1) {
		_, err := os.Stat(mount)
		require.NoError(t, err)
	}
	for i, setting := range settings[:3] {
		out, err := config(slices.Delete(slices.Clone(settings), i, i+1))
		require.Error(t, err)
		require.Contains(t, out, strings.Split(setting, "=")[0])
	}
}
