package test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
)

func TestMCP(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("import", l.Write("cards.jsonl", `
{"id":"old","bucket":"decision","title":"Deploy on Fridays","fields":{"rationale":"quiet"},"quote":"deploy on Fridays","date":"2026-01-05"}
{"id":"r_2","bucket":"decision","title":"Deploy on Mondays","fields":{"rationale":"staffed"},"quote":"deploy on Mondays","date":"2026-06-05","supersedes":"old"}`))
	agent := l.MCP(t.Context())
	call := func(wantFailed bool, tool string, arguments ...string) string {
		t.Helper()
		text, failed := agent.Call(tool, arguments...)
		require.Equal(t, wantFailed, failed, text)
		return text
	}

	require.Contains(t, call(false, "search", "query", "deploy"), "decision r_2")
	require.NotContains(t, call(false, "search", "query", "deploy", "as_of", "2026-03-01"), "decision r_2")
	require.Contains(t, call(false, "show", "id", "r_2"), "[user] “deploy on Mondays”")
	require.Contains(t, call(false, "history", "id", "r_2"), "decision old, v1, 2026-01-05, replaced by r_2")
	_, failed := l.In(l.Repository("blog", "git@example.com:acme/blog.git")).MCP(t.Context()).Call("show", "id", "r_2")
	require.True(t, failed, "a card never shows in another project")

	require.Contains(t, call(true, "remember", "bucket", "preference", "title", "The user loves tabs"), "evidence_role_not_allowed")
	require.Contains(t, call(true, "remember", "bucket", "gotcha", "title", "Port clash"), "missing_field")
	require.Contains(t, call(false, "remember", "bucket", "decision", "title", "Deploy on Mondays", "rationale", "staffed"), "Already known")
	call(false, "remember", "bucket", "gotcha", "title", "Port clash", "symptom", "EADDRINUSE on 4100", "fix", "stop the admin app")
	written := l.Run("search", "port clash")
	require.Contains(t, written, "written by an agent")
	require.NotContains(t, written, "[user]")

	call(false, "flag", "id", "r_2", "reason", "the calendar says Tuesdays")
	require.Contains(t, l.Run("review"), "the calendar says Tuesdays")
	card := harness.JSON[domain.Card](l, "show", "r_2")[0]
	require.True(t, card.Active())
	require.Zero(t, card.Reinforced)

	require.Contains(t, call(true, "flag", "id", "old", "reason", "it is Mondays"), "no longer stands")
	l.Run("review", "dismiss", harness.JSON[domain.Review](l, "review")[0].ID)
	require.Contains(t, call(true, "flag", "id", "r_2", "reason", "still Tuesdays"), "chose to keep it")

	port := harness.JSON[domain.Card](l, "search", "port clash")[0]
	call(false, "flag", "id", port.ID, "reason", "it is 4200 now")
	l.Run("correct", port.ID, "--field", "symptom=EADDRINUSE on 4200")
	require.Empty(t, l.Run("review", "--json"), "correcting a card answers its flag")
}

func TestMCP_AnswersEveryLineBeforeItEnds(t *testing.T) {
	t.Parallel()
	const limit = 16 << 20
	l := harness.New(t)
	l.Run("remember", "the canary region is eu-north")
	// search has its id last, as the TypeScript SDK writes it, and is padded to size.
	search := func(id, size int) string {
		line := fmt.Sprintf(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"search","arguments":{"query":"canary"}},"id":%d}`, id)
		return strings.Replace(line, "canary", "canary"+strings.Repeat(" ", max(size-len(line), 0)), 1)
	}
	cmd := l.Command("tacit", "mcp")
	cmd.Stdin = strings.NewReader(strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`, "", `{"id":2,"broken`, search(3, limit+1), search(4, limit), search(5, 0),
	}, "\r\n"))
	result := l.Finish(cmd)
	require.Zero(t, result.Status, result.Stderr)
	answers := map[int]string{}
	for line := range strings.Lines(result.Stdout) {
		var answer struct{ ID int }
		require.NoError(t, json.Unmarshal([]byte(line), &answer))
		answers[answer.ID] = line
	}
	for id, want := range map[int]string{2: "not valid JSON", 3: "limit of 16 MiB", 4: "eu-north", 5: "eu-north"} {
		require.Contains(t, answers[id], want)
	}
}

func TestMCP_StoresNothingThatIsTooLongOrOffLimits(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Configure("[capture]\nnever_read = ['~/bank']\n")
	refusal := func(in *harness.Laptop, rationale string) string {
		text, failed := in.MCP(t.Context()).Call("remember", "bucket", "decision", "title", "A quokkazebra", "rationale", rationale)
		require.True(t, failed, text)
		return text
	}
	require.Contains(t, refusal(l, strings.Repeat("x", domain.MaxTypedChars+1)), "limit of 12000 characters")
	require.Contains(t, refusal(l.In(l.Repository("bank", "git@example.com:bank/core.git")), "voted"), "nothing was stored")
	l.Run("pause", "--project")
	require.Contains(t, refusal(l, "voted"), "paused")
	require.Empty(t, l.FilesHolding("quokkazebra"))
}

func TestMCP_FollowsAMergeAndTheSettingsWhileItRuns(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "the canary region is eu-north")
	agent, blog := l.MCP(t.Context()), l.In(l.Repository("blog", "git@example.com:acme/blog.git"))
	remember := func(title string) string {
		text, _ := agent.Call("remember", "bucket", "decision", "title", title, "rationale", "voted")
		return text
	}
	blog.Run("project", "merge", l.Dir, "--yes")
	found, _ := agent.Call("search", "query", "canary")
	require.Contains(t, found, "eu-north")
	remember("Cache in Redis")
	require.Contains(t, blog.Run("search", "cache"), "Cache in Redis")

	l.Configure("[capture]\nnever_read = ['" + l.Dir + "']\n")
	require.Contains(t, remember("Queue in Kafka"), "nothing was stored")
}

func TestMCP_KeepsALongHistoryOutOfTheAgentsContext(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	var versions strings.Builder
	for v := 1; v <= 100; v++ {
		fmt.Fprintf(&versions, `{"id":"v%d","bucket":"decision","title":"Use port %d","fields":{"rationale":"free"},"quote":"port %d","date":"%d-01-05"`, v, v, v, 2001+v/5)
		if v > 1 {
			fmt.Fprintf(&versions, `,"supersedes":"v%d"`, v-1)
		}
		versions.WriteString("}\n")
	}
	l.Run("import", l.Write("cards.jsonl", versions.String()))
	agent := l.MCP(t.Context())
	for _, tool := range []string{"show", "history"} {
		text, _ := agent.Call(tool, "id", "v100")
		require.Contains(t, text, "Use port 99")
		require.NotContains(t, text, "Use port 50")
		require.Contains(t, text, "`tacit "+tool+" ID` prints all")
		require.Contains(t, l.Run(tool, "v100"), "Use port 50")
	}
}
