package test

import (
	"database/sql"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/metrics"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

func httpGet(t *testing.T, address string) (status int, body string) {
	t.Helper()
	response, err := http.Get(address)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

func fileText(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}

// metricsAddr returns the address that a log says its process last took.
func metricsAddr(t *testing.T, log func() string) string {
	var found [][]string
	harness.Await(t, "the metrics port", func() bool {
		found = regexp.MustCompile(`"serving metrics".*"addr":"([^"]+)"`).FindAllStringSubmatch(log(), -1)
		return found != nil
	})
	return found[len(found)-1][1]
}

func TestHealth_ExitsByTheWorstCheck(t *testing.T) {
	t.Parallel()
	model := scripted.New(t)
	l := harness.New(t, model.Env()...)
	require.Contains(t, l.Run("health"), "nothing yet")
	require.Len(t, harness.JSON[struct{}](l, "health"), 6)

	model.Propose(centsCard)
	model.Next(scripted.Fail(http.StatusInternalServerError, "no"))
	sayCents(l)
	l.Run("wait")
	result := l.Try("health")
	require.Equal(t, 2, result.Status)
	require.Regexp(t, `batch_retryable_share_24h +0\.5 +0\.1 +0\.25 +alert`, result.Stdout)
	l.Configure("[health.batch_retryable_share_24h]\nalert = 0.9\n")
	require.Equal(t, 1, l.Try("health", "--json").Status)

	today := harness.JSON[struct {
		metrics.Figures
		Budget metrics.Budget
	}](l, "stats", "--days", "2")[1]
	require.Equal(t, []int{1, 2, 1, 2, 1}, []int{today.Turns, today.Batches, today.Proposals["accepted"], today.Calls, today.Failed})
	require.Positive(t, today.Tokens)
	require.Equal(t, metrics.Allowance{Used: today.Tokens, Cap: 1_000_000, Left: 1_000_000 - today.Tokens}, today.Budget.Tokens)
	require.Contains(t, l.Try("stats", "--days", "0").Stderr, "from 1 to")

	l.Configure("no setting")
	require.Equal(t, 2, l.Try("health").Status, "what cannot be checked is no mere warning")
}

func TestFigures_HoldNobodysWords(t *testing.T) {
	t.Parallel()
	const marker = "zebrafinch"
	model, redis := scripted.New(t), harness.NewRedis(t)
	l := harness.New(t, append(append(model.Env(), redis.Env()...), "TACIT_METRICS_ADDR=127.0.0.1:0")...)
	l = l.In(l.Repository(marker, "git@example.com:acme/"+marker+".git"))
	worker, scheduler := l.Background("tacit-worker"), l.Background("tacit-scheduler")
	model.Always(scripted.Say(marker))
	model.When(scripted.Observing(), scripted.Func(func(r scripted.Request) scripted.Reply {
		return scripted.Call("propose_"+marker, marker).And("propose_decision", r.Citing(scripted.Args{marker: marker}, marker)).
			And("propose_decision", r.Citing(scripted.Args{"title": "Deploys go through " + marker, "rationale": marker}, marker))
	}))
	model.Next(scripted.Fail(http.StatusInternalServerError, marker))
	l.Run("remember", "--global", "I prefer "+marker)
	l.Run("directives", "add", "Mention "+marker+".")
	c := l.Conversation()
	c.Start("startup")
	c.Prompt("remember that deploys go through " + marker)
	c.Shell(marker, marker, true)
	c.Hook("tool-failure", "PostToolUseFailure", "error", marker)
	c.Assistant(marker)
	c.Turn("no, that's wrong: "+marker, marker)
	l.Run("wait")
	require.Contains(t, l.Run("search", "deploys"), marker)

	l.Run("report", "--out", l.HOME)
	daemonLog := func() string { return fileText(t, l.Home, "daemon.log") }
	shown := map[string]string{
		"stats": l.Run("stats"), "stats --json": l.Run("stats", "--json"), "health": l.Try("health").Stdout, "health --json": l.Try("health", "--json").Stdout,
		"report.html": fileText(t, l.HOME, "report.html"), "metrics.json": fileText(t, l.HOME, "metrics.json"),
	}
	for name, log := range map[string]func() string{"daemon": daemonLog, "worker": worker.Log, "scheduler": scheduler.Log} {
		_, shown[name+" metrics"] = httpGet(t, "http://"+metricsAddr(t, log)+"/metrics")
		require.Contains(t, shown[name+" metrics"], `tacit_directives{state="active"} 1`)
		shown[name+" log"] = log()
		for line := range strings.Lines(log()) {
			require.True(t, json.Valid([]byte(line)), line)
		}
	}
	require.Regexp(t, `tacit_hook_duration_seconds_count{hook="prompt"} [1-9]`, shown["daemon metrics"])
	require.Contains(t, shown["stats"], "unknown_bucket")
	require.NoError(t, redis.Client.ConfigSet(t.Context(), "rdbcompression", "no").Err())
	for _, key := range redis.Client.Keys(t.Context(), "*").Val() {
		shown["Redis"] += key + redis.Client.Dump(t.Context(), key).Val()
	}
	for name, text := range shown {
		require.NotEmpty(t, text, name)
		require.NotContains(t, text, marker, name)
	}
}

func TestBackup_OfALiveLedgerCanBeRestored(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Conversation().Turn("Remember that staging deploys go through the blue pipeline", "Noted.")
	l.Run("wait")
	path := harness.JSON[struct{ Path string }](l, "backup")[0].Path
	require.Equal(t, l.HOME, filepath.Dir(path))
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())
	require.Contains(t, l.Try("backup", path).Stderr, "--yes")
	require.Contains(t, l.Try("backup", "--yes", filepath.Join(l.Home, "ledger.db")).Stderr, "the ledger itself")
	require.Contains(t, l.Try("backup", "no/such/folder.db").Stderr, "no such file")

	restored := harness.New(t)
	ledger := restored.Write(".tacit/ledger.db", fileText(t, path))
	require.Contains(t, restored.Run("search", "staging deploys"), "blue pipeline")
	restored.Run("stop")

	db, err := sql.Open("sqlite", ledger)
	require.NoError(t, err)
	_, err = db.Exec("INSERT INTO migrations VALUES ('9999_later.sql')")
	require.NoError(t, err)
	require.NoError(t, db.Close())
	newer := fileText(t, ledger)
	for _, command := range []string{"serve", "stats"} {
		require.Contains(t, restored.Try(command).Stderr, "newer Tacit")
	}
	require.True(t, newer == fileText(t, ledger), "the newer ledger was changed")
}

func TestReportAndAsynqmon_LoadNothingFromOutside(t *testing.T) {
	t.Parallel()
	b, model, redis := harness.NewBrowser(t), scripted.New(t), harness.NewRedis(t)
	requireSelfContained := func() {
		t.Helper()
		require.Empty(t, b.Eval(`() => [...performance.getEntriesByType("resource").map(e => e.name),
			...[...document.querySelectorAll("link, script[src], img")].map(e => e.href ?? e.src)].filter(u => !u.startsWith(location.origin)).join()`))
		require.Empty(t, b.Complaints())
	}
	model.Propose(centsCard)
	alone, pooled := harness.New(t, model.Env()...), harness.New(t, append(model.Env(), redis.Env()...)...)
	for _, l := range []*harness.Laptop{alone, pooled} {
		sayCents(l)
		l.Run("wait")
	}
	alone.Run("report", "--out", "new/folder")
	b.Open("file://" + filepath.Join(alone.Dir, "new/folder/report.html"))
	b.Await("Spend by purpose")
	require.Equal(t, "true", b.Eval(`() => document.querySelector("svg rect").getBoundingClientRect().height > 10`))
	requireSelfContained()

	served := pooled.Background("tacit", "queues")
	harness.Await(t, "an address", func() bool { return strings.HasSuffix(served.Log(), "\n") })
	for _, address := range []string{strings.TrimSpace(alone.Run("queues")), strings.TrimSpace(served.Log())} {
		b.Open(address)
		b.Await("history") // which has had no task
		requireSelfContained()
		require.Equal(t, "405", b.Eval(`() => fetch("api/queues/quick:pause", {method: "POST"}).then(r => r.status)`))
		status, _ := httpGet(t, strings.Join(strings.Split(address, "/")[:3], "/")+"/api/queues")
		require.GreaterOrEqual(t, status, http.StatusBadRequest, "without the token")
	}
	require.Zero(t, served.Stop())
}
