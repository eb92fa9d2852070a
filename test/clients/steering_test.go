//go:build linux

package clients

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestClaudeCode_CorrectionsBecomeADirectiveThatCanBeWithdrawn(t *testing.T) {
	const directive = "Look in the admin app first when a request names no app."
	r := newRig(t, claude)
	r.background.When(scripted.Offers("report"), scripted.Call("report", scripted.Args{
		"problems":        []scripted.Args{{"kind": "missing_scope", "severity": "medium", "what": "No app was named.", "why": "The agent chose the wrong one."}},
		"improved_prompt": "Fix it in the admin app", "explanation": "Name the app.",
	}))
	r.background.When(scripted.Offers("set_directives"), scripted.Call("set_directives", scripted.Args{"directives": []scripted.Args{{"text": directive}}}))
	r.init()

	r.say(claude, "Fix the header")
	for _, correction := range []string{"no, I meant the admin app", "wrong, that is still the storefront", "no, I said the admin app, undo that"} {
		r.say(claude, correction, "--continue")
	}
	r.hears(claude, "Fix the footer", directive)

	directives := harness.JSON[struct{ ID string }](r.Laptop, "directives", "list")
	require.Len(t, directives, 1)
	r.Run("directives", "remove", directives[0].ID)
	_, withdrawal, _ := strings.Cut(r.hears(claude, "Now the sidebar", "withdrawn", "--continue"), "withdrawn")
	require.Contains(t, withdrawal, directive)
	require.NotContains(t, r.say(claude, "Fix the menu"), directive)
}
