// Package codex knows the transcripts, hooks and settings of Codex CLI.
package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/home"
)

// Client is Codex CLI.
type Client struct{}

// Name implements agent.Client.
func (Client) Name() string { return "codex" }

// OpensOnPrompt implements agent.Client.
func (Client) OpensOnPrompt() bool { return false }

// Recognises implements agent.Client.
func (Client) Recognises(record []byte) bool {
	return slices.Contains([]string{"session_meta", "turn_context", "response_item", "event_msg"}, gjson.GetBytes(record, "type").Str) &&
		gjson.GetBytes(record, "payload").IsObject()
}

// Folders implements agent.Client.
func (Client) Folders(env home.Env) []string {
	return []string{filepath.Join(root(env), "sessions"), filepath.Join(root(env), "archived_sessions")}
}

func root(env home.Env) string {
	return cmp.Or(env.Get("CODEX_HOME"), filepath.Join(env.UserHome(), ".codex"))
}

var complaint = domain.LazyRegexp(`(?i)error|exception|fail|fatal|panic|denied|refused|not found|no such|cannot|can't|could not|unable|timed out|invalid|\bERR`)

// ParseHook implements agent.Client.
func (Client) ParseHook(payload []byte) (agent.Hook, error) {
	var rest struct {
		AgentID  string    `json:"agent_id"`
		Tool     string    `json:"tool_name"`
		Input    agent.Raw `json:"tool_input"`
		Response agent.Raw `json:"tool_response"`
	}
	hook, err := agent.DecodeHook(payload, &rest)
	if err != nil {
		return hook, err
	}
	hook.Subagent = rest.AgentID != "" || hook.Event == "SubagentStart"
	kind, request, _ := sortPrompt(hook.Prompt)
	if hook.Prompt = request; kind == agent.Plan {
		hook.Prompt = ""
	}
	// Codex has one hook for every tool call and does not say how the call went, so the end of the output must.
	output := rest.Response.Text()
	if !agent.IsOwnCall(rest.Tool, string(rest.Input)) && complaint().MatchString(output[max(0, len(output)-1000):]) {
		hook.Failure = output
	}
	return hook, nil
}
