// Package gemini knows the transcripts, hooks and settings of Gemini CLI.
package gemini

import (
	"bytes"
	"cmp"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/home"
)

// Client is Gemini CLI.
type Client struct{}

// Name implements agent.Client.
func (Client) Name() string { return "gemini" }

// OpensOnPrompt implements agent.Client. Text from SessionStart is lost after /clear and a
// compression, and makes a resumed headless run drop its prompt.
func (Client) OpensOnPrompt() bool { return true }

// Recognises implements agent.Client.
func (Client) Recognises(record []byte) bool {
	get := func(path string) gjson.Result { return gjson.GetBytes(record, path) }
	return get("sessionId").Exists() && (get("projectHash").Exists() || get("startTime").Exists()) || get("type").Str == "gemini"
}

// ListKey implements agent.Rewriter: older versions keep a chat as one document.
func (Client) ListKey(head []byte) string {
	head = bytes.TrimLeft(head, "\ufeff \t\r\n")
	get := func(path string) gjson.Result { return gjson.GetBytes(head, path) }
	if get("messages").IsArray() && (get("sessionId").Exists() || get("lastUpdated").Exists()) {
		return "messages"
	}
	return ""
}

// Folders implements agent.Client.
func (Client) Folders(env home.Env) []string {
	return []string{filepath.Join(root(env), "tmp")}
}

func root(env home.Env) string {
	return filepath.Join(cmp.Or(env.Get("GEMINI_CLI_HOME"), env.UserHome()), ".gemini")
}

// nonZeroExit is all that shows a command to have failed: its call still counts as a success.
var nonZeroExit = domain.LazyRegexp(`(?m)^Exit Code: -?[1-9]\d*$`)

func commandFailed(tool, output string) bool {
	return tool == "run_shell_command" && nonZeroExit().MatchString(output[max(0, len(output)-1000):])
}

// ParseHook implements agent.Client.
func (Client) ParseHook(payload []byte) (agent.Hook, error) {
	var rest struct {
		Tool     string    `json:"tool_name"`
		Input    agent.Raw `json:"tool_input"`
		Response agent.Raw `json:"tool_response"`
	}
	hook, err := agent.DecodeHook(payload, &rest)
	if err != nil {
		return hook, err
	}
	hook.Prompt = promptOf(hook.Prompt)
	switch output := agent.TextOf(rest.Response.Get("llmContent")); {
	case agent.IsOwnCall(rest.Tool, string(rest.Input)):
	case commandFailed(rest.Tool, output):
		hook.Failure = output
	default:
		hook.Failure = rest.Response.Get("error.message").Str
	}
	return hook, nil
}
