//go:build linux

package clients

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

// Here Claude Code is Tacit's model, so the agent's scripted model is the one that observes.
func TestClaudeAsTheBackEnd(t *testing.T) {
	for name, c := range map[string]client{"new": claude, "old": oldClaude} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c)
			answer := func(calls scripted.Args) scripted.Answer {
				return scripted.Func(func(req scripted.Request) scripted.Reply {
					if scripted.Offers("StructuredOutput")(req) {
						return scripted.Call("StructuredOutput", calls)
					}
					text, _ := json.Marshal(calls)
					return scripted.Say("```json\n" + string(text) + "\n```")
				})
			}
			r.Env = append(r.Env, "CLAUDECODE=1") // as in a hook
			r.Configure("[llm]\nbackend = \"claude\"\n")
			r.Write(".claude/CLAUDE.md", "private-instructions")
			fired := filepath.Join(r.HOME, "fired")
			r.Write(".claude/settings.json", `{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "touch `+fired+`"}]}]}}`)
			words := "We decided to keep the keys in @" + r.Write("keys.txt", "private-file")
			conversation := r.Conversation()
			conversation.User(words)

			r.agent.Always(scripted.Fail(http.StatusUnauthorized, "invalid x-api-key"))
			require.Contains(t, r.Run("ingest", "--yes", conversation.Transcript), domain.BadKey.Advice())
			refused := len(r.agent.Requests())
			require.LessOrEqual(t, refused, 2, "the program must not retry without end")

			r.agent.Next(
				answer(scripted.Args{"propose_decision": []scripted.Args{{"title": "Keys live in a file", "rationale": "simple", "evidence_ids": []string{"e9"}}}}),
				answer(scripted.Args{"propose_decision": []scripted.Args{{"title": "Keys live in a file", "rationale": "simple", "evidence_ids": []string{"e1"}}}}),
				answer(scripted.Args{}))
			r.Run("wait")
			cards := harness.JSON[domain.Card](r.Laptop, "search", "keys")
			require.Len(t, cards, 1)
			require.Equal(t, words, cards[0].Quotes[0].Text)

			require.Len(t, r.agent.Requests(), refused+3)
			require.Len(t, r.agent.Requests(scripted.Contains(string(domain.UnresolvableEvidence))), 2)
			require.Empty(t, r.agent.Requests(scripted.Contains("private-")))
			require.NoFileExists(t, fired)
			transcripts, err := filepath.Glob(filepath.Join(r.HOME, ".claude", "projects", "*", "*.jsonl"))
			require.NoError(t, err)
			require.Equal(t, []string{conversation.Transcript}, transcripts)
		})
	}
}
