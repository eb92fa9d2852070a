package test

import (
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
{"id":"new","bucket":"decision","title":"Deploy on Mondays","fields":{"rationale":"staffed"},"quote":"deploy on Mondays","date":"2026-06-05","supersedes":"old"}`))
	agent := l.MCP(t.Context())
	call := func(wantFailed bool, tool string, arguments ...string) string {
		t.Helper()
		text, failed := agent.Call(tool, arguments...)
		require.Equal(t, wantFailed, failed, text)
		return text
	}

	require.Contains(t, call(false, "search", "query", "deploy"), "decision new")
	require.NotContains(t, call(false, "search", "query", "deploy", "as_of", "2026-03-01"), "decision new")
	require.Contains(t, call(false, "show", "id", "new"), "[user] “deploy on Mondays”")
	require.Contains(t, call(false, "history", "id", "new"), "decision old")
	_, failed := l.In(l.Repository("blog", "git@example.com:acme/blog.git")).MCP(t.Context()).Call("show", "id", "new")
	require.True(t, failed, "a card never shows in another project")

	require.Contains(t, call(true, "remember", "bucket", "preference", "title", "The user loves tabs"), "evidence_role_not_allowed")
	require.Contains(t, call(true, "remember", "bucket", "gotcha", "title", "Port clash"), "missing_field")
	require.Contains(t, call(false, "remember", "bucket", "decision", "title", "Deploy on Mondays", "rationale", "staffed"), "Already known")
	call(false, "remember", "bucket", "gotcha", "title", "Port clash", "symptom", "EADDRINUSE on 4100", "fix", "stop the admin app")
	written := l.Run("search", "port clash")
	require.Contains(t, written, "written by an agent")
	require.NotContains(t, written, "[user]")

	call(false, "flag", "id", "new", "reason", "the calendar says Tuesdays")
	require.Contains(t, l.Run("review"), "the calendar says Tuesdays")
	card := harness.JSON[domain.Card](l, "show", "new")[0]
	require.True(t, card.Active())
	require.Zero(t, card.Reinforced)
}
