package test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

func deployed(path string) string { return filepath.Join(harness.Root(), "deploy", path) }

// dashboardQueries returns the dashboard's queries by the title of their panel.
func dashboardQueries(t *testing.T) map[string][]string {
	var dashboard struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(fileText(t, deployed("grafana/dashboards/tacit.json"))), &dashboard))
	queries := map[string][]string{}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries[panel.Title] = append(queries[panel.Title], strings.ReplaceAll(target.Expr, "$__interval", "1m"))
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

func TestAlertRules(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"check", "config", "prometheus.yml"}, {"check", "rules", "rules.yml"}, {"test", "rules", "rules_test.yml"}} {
		cmd := exec.Command(harness.Need(t, "promtool"), args...)
		cmd.Dir, cmd.Env = deployed("prometheus"), []string{}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	rules, manual := fileText(t, deployed("prometheus/rules.yml")), fileText(t, harness.Root(), "docs/operations.md")
	links := regexp.MustCompile(`runbook_url: \S+/docs/operations\.md#(\S+)`).FindAllStringSubmatch(rules, -1)
	require.Len(t, links, strings.Count(rules, "- alert:"))
	for _, link := range links {
		require.Regexp(t, "(?mi)^### "+strings.ReplaceAll(link[1], "-", " ")+"$", manual)
	}
}

func TestDashboard_TakesTheMaxOfEachLedgerFigure(t *testing.T) {
	perProcess := regexp.MustCompile(`^tacit_(role_info|hook_duration|task_duration)`)
	for title, queries := range dashboardQueries(t) {
		for _, query := range queries {
			metric := regexp.MustCompile(`tacit_\w+`).FindString(query)
			require.NotEmpty(t, metric, title)
			if !perProcess.MatchString(metric) {
				require.Regexp(t, `max( by \([^)]*\) )?\((increase\()?`+metric, query, title)
			}
		}
	}
}

func TestPrometheus_FeedsTheDashboardAndFiresForAFailingModel(t *testing.T) {
	t.Parallel()
	program, model, redis := harness.Need(t, "prometheus"), scripted.New(t), harness.NewRedis(t)
	l := harness.New(t, append(model.Env(), redis.Env()...)...)
	worker, scheduler := l.Background("tacit-worker"), l.Background("tacit-scheduler")
	model.Propose(centsCard)
	sayCents(l)
	l.Run("wait")
	l.Run("stop")

	settings := strings.NewReplacer("15s", "1s", "rules.yml", deployed("prometheus/rules.yml"),
		"127.0.0.1:9731", metricsAddr(t, worker.Log), "127.0.0.1:9732", metricsAddr(t, scheduler.Log),
	).Replace(fileText(t, deployed("prometheus/prometheus.yml")))
	addr := harness.FreeAddr(t)
	cmd := exec.Command(program, "--config.file", l.Write("prometheus.yml", settings), "--storage.tsdb.path", filepath.Join(l.HOME, "tsdb"), "--web.listen-address", addr)
	cmd.Env = []string{}
	prometheus := harness.Background(t, cmd)
	prometheus.AwaitLine("ready to receive")
	ask := func(query string) (sum float64, series []map[string]string) {
		status, body := httpGet(t, "http://"+addr+"/api/v1/query?query="+url.QueryEscape(query))
		require.Equal(t, http.StatusOK, status, "%s: %s", query, body)
		var answer struct {
			Data struct {
				Result []struct {
					Metric map[string]string
					Value  [2]json.Number
				}
			}
		}
		require.NoError(t, json.Unmarshal([]byte(body), &answer), query) // NaN is no number, and no data
		for _, result := range answer.Data.Result {
			value, _ := strconv.ParseFloat(result.Value[1].String(), 64)
			sum, series = sum+value, append(series, result.Metric)
		}
		return sum, series
	}
	awaitSum := func(query string, want int) {
		t.Helper()
		harness.Await(t, query, func() bool { sum, _ := ask(query); return sum == float64(want) })
	}

	awaitSum("tacit_ledger_up", 2)
	queries, ofWorker := dashboardQueries(t), strings.NewReplacer("}{", ",")
	for _, panel := range queries {
		for _, query := range panel {
			query = ofWorker.Replace(regexp.MustCompile(`tacit_\w+`).ReplaceAllString(query, `$0{job="tacit-worker"}`))
			harness.Await(t, query, func() bool { _, series := ask(query); return len(series) > 0 })
		}
	}
	require.Positive(t, figuresToday(l).Tokens)
	awaitSum(queries["Tokens today"][0], figuresToday(l).Tokens)
	const firing = `ALERTS{alertstate="firing"}`
	awaitSum(firing, 0)

	model.Always(scripted.Fail(http.StatusInternalServerError, "down"))
	c := l.Conversation()
	c.Turn("Remember that staging deploys go through the blue pipeline", "Noted.")
	awaitSum(firing, 1)
	_, alerts := ask(firing)
	require.Equal(t, "TacitBatchesRetryAlert", alerts[0]["alertname"])
	require.Equal(t, 2, l.Try("health").Status)
}
