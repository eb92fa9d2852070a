//go:build linux

package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/scripted"
)

const (
	decision = "We keep invoice totals in integer cents because floats drifted in the March audit"
	question = "Should invoice totals be floats or cents?"
)

var decisionCard = scripted.Card{
	Bucket: "decision", Citing: "integer cents",
	Args: scripted.Args{"title": "Invoice totals are integer cents", "rationale": "floats drifted"},
}

func TestClaudeCode_ADecisionComesBackQuotedInItsProjectOnly(t *testing.T) {
	r := newRig(t, claude)
	r.background.Propose(decisionCard)
	r.init()
	require.Contains(t, r.Run("doctor"), "all 8 hooks of Claude Code")

	r.say(claude, decision)
	r.hears(claude, question, "“"+decision+"”")
	require.NotContains(t, r.in(r.repository("other/shop", "git@example.com:rival/shop.git")).say(claude, question), "March audit")

	worktree := filepath.Join(r.HOME, "shop-fix")
	r.exec("git", "worktree", "add", "-q", worktree)
	r.in(worktree).hears(claude, question, decision)
}

func TestClaudeCode_TheOldVersionWorksToo(t *testing.T) {
	r := newRig(t, oldClaude)
	r.background.Propose(decisionCard)
	r.init()
	r.say(oldClaude, decision)
	r.hears(oldClaude, question, decision)
}

func TestAFailedCommandBringsBackItsGotcha(t *testing.T) {
	t.Parallel()
	for _, c := range []client{claude, codex, gemini} {
		t.Run(c.program, func(t *testing.T) {
			const fix = "run make fixtures first"
			r := newRig(t, c)
			r.init()
			r.Run("import", r.Write("cards.jsonl", `{"bucket": "gotcha", "title": "Fixtures are generated", "quote": "generate them",`+
				`"fields": {"symptom": "ls: cannot access 'ledger_fixtures': No such file or directory", "fix": "`+fix+`"}}`))
			r.Run("search", "fixtures")
			r.calls("Have a look around", c.shell("ls ledger_fixtures"))
			r.hears(c, "Have a look around", fix)
		})
	}
}

func TestAFactStatedInEachClientIsWhisperedInTheOthers(t *testing.T) {
	facts := []struct {
		client             client
		words, title, asks string
	}{
		{claude, decision, "Invoice totals are integer cents", question},
		{codex, "We send welcome mail through the outbox queue because SMTP stalls", "Welcome mail goes through the outbox queue", "How does welcome mail use the outbox queue?"},
		{gemini, "We resize avatar images with libvips because ImageMagick leaked", "Avatar images are resized with libvips", "Do we resize avatar images with libvips?"},
	}
	r := newRig(t, claude, codex, gemini)
	settings := r.settings()
	r.init()
	for _, fact := range facts {
		r.background.Propose(scripted.Card{Bucket: "decision", Citing: fact.words, Args: scripted.Args{"title": fact.title, "rationale": "it failed otherwise"}})
	}
	for _, fact := range facts {
		r.say(fact.client, fact.words)
	}
	for i, fact := range facts {
		for j, other := range facts {
			if i != j {
				r.hears(other.client, fact.asks, fact.words)
			}
		}
	}
	require.NotRegexp(t, `(?m)^(warn|fail)`, r.Run("doctor"))

	r.Run("uninstall")
	require.Equal(t, settings[".gemini/settings.json"], r.settings()[".gemini/settings.json"])
	for name, text := range r.settings() {
		require.NotContains(t, text, "/bin/tacit", name)
	}
}

func (r rig) settings() map[string]string {
	texts := map[string]string{}
	for name := range strings.FieldsSeq(".claude/settings.json .claude.json .codex/hooks.json .codex/config.toml .gemini/settings.json") {
		text, _ := os.ReadFile(filepath.Join(r.HOME, name))
		texts[name] = string(text)
	}
	return texts
}

func TestClaudeCode_CallsTheSearchTool(t *testing.T) {
	r := newRig(t, claude)
	r.init()
	r.Run("remember", decision)
	r.calls("Look it up", scripted.Call("mcp__tacit__search", scripted.Args{"query": "invoice totals"}))
	r.say(claude, "Look it up")

	requests := r.agent.Requests(scripted.Contains(decision))
	require.NotEmpty(t, requests)
	require.Contains(t, requests[0].Said("tool")[0], decision)
	require.Empty(t, r.background.Requests(scripted.Contains("tool: "), scripted.Contains("March audit")), "Tacit read its own tool's result")
}
