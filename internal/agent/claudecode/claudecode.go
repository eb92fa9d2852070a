// Package claudecode knows the transcripts, hooks and settings of Claude Code.
package claudecode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/home"
)

// Client is Claude Code.
type Client struct{}

// Name implements agent.Client.
func (Client) Name() string { return "claude-code" }

// OpensOnPrompt implements agent.Client.
func (Client) OpensOnPrompt() bool { return false }

// Recognises implements agent.Client.
func (Client) Recognises(record []byte) bool {
	has := func(path string) bool { return gjson.GetBytes(record, path).Exists() }
	kind := gjson.GetBytes(record, "type").Str
	return slices.Contains([]string{"user", "assistant"}, kind) && has("message.content") ||
		kind != "" && (has("sessionId") || has("leafUuid") || has("snapshot.messageId"))
}

// Folders implements agent.Client.
func (Client) Folders(env home.Env) []string {
	return []string{filepath.Join(root(env), "projects")}
}

func root(env home.Env) string {
	return cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), filepath.Join(env.UserHome(), ".claude"))
}

// ParseHook implements agent.Client.
func (Client) ParseHook(payload []byte) (agent.Hook, error) {
	var rest struct {
		AgentID     string    `json:"agent_id"`
		Tool        string    `json:"tool_name"`
		Input       agent.Raw `json:"tool_input"`
		Error       agent.Raw `json:"error"`
		IsInterrupt bool      `json:"is_interrupt"`
	}
	hook, err := agent.DecodeHook(payload, &rest)
	if err != nil {
		return hook, err
	}
	hook.Subagent = rest.AgentID != "" || hook.Event == "SubagentStart"
	if strings.HasPrefix(hook.Prompt, planLead) {
		hook.Prompt = ""
	}
	if hook.Event != "StopFailure" && !rest.IsInterrupt && !agent.IsOwnCall(rest.Tool, string(rest.Input)) {
		hook.Failure = rest.Error.Text()
	}
	return hook, nil
}
