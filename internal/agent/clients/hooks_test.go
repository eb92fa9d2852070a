package clients_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
)

func TestRecordedHookPayloads(t *testing.T) {
	// Whatever is not listed has no prompt and no failure, and is not a subagent's.
	want := map[string]agent.Hook{
		"claude-code/UserPromptSubmit":               {Prompt: "What does this repository do?"},
		"claude-code/UserPromptSubmit.v2.1.50":       {Prompt: "Check both apps"},
		"claude-code/UserPromptSubmit.slash-command": {Prompt: "/ship apps/web"},
		"claude-code/UserPromptExpansion":            {Prompt: "/ship apps/web"},
		"claude-code/SubagentStart":                  {Subagent: true},
		"claude-code/SubagentStop":                   {Subagent: true},
		"claude-code/SubagentStop.internal":          {Subagent: true},
		"claude-code/PostToolUseFailure":             {Failure: "Exit code 2\nls: cannot access 'tests': No such file or directory"},
		"codex/UserPromptSubmit":                     {Prompt: "Run the checks"},
		"codex/PostToolUse":                          {Failure: "ls: cannot access 'tests': No such file or directory\n"},
		"gemini/BeforeAgent":                         {Prompt: "Run the checks"},
		"gemini/AfterAgent":                          {Prompt: "Run the checks"},
		"gemini/BeforeAgent.headless":                {Prompt: "总结一下这个仓库"},
		"gemini/AfterTool":                           {Failure: "File not found: /home/dev/shop/Makefile"},
	}
	for _, client := range clients.All() {
		paths, _ := filepath.Glob("testdata/hooks/" + client.Name() + "/*.json")
		require.NotEmpty(t, paths)
		for _, path := range paths {
			name := strings.TrimSuffix(filepath.Base(path), ".json")
			hook, err := client.ParseHook([]byte(load(t, path)))
			require.NoError(t, err)
			assert.Equal(t, strings.Split(name, ".")[0], hook.Event)
			assert.Contains(t, hook.Transcript, hook.SessionID[:8])
			assert.Equal(t, want[client.Name()+"/"+name], agent.Hook{Prompt: hook.Prompt, Failure: hook.Failure, Subagent: hook.Subagent}, path)
		}
	}
}

func TestWhatCountsAsAFailure(t *testing.T) {
	for _, tt := range []struct {
		client, payload string
		failed          bool
	}{
		{"claude-code", `{"error":"x","is_interrupt":true}`, false},
		{"claude-code", `{"error":"x","tool_name":"Bash","tool_input":{"command":"tacit show c_1"}}`, false},
		{"codex", `{"tool_name":"Bash","tool_response":"admin\nweb\n"}`, false},
		{"gemini", `{"tool_name":"run_shell_command","tool_response":{"llmContent":"Output: x\nExit Code: 2\n"}}`, true},
		{"gemini", `{"tool_name":"run_shell_command","tool_response":{"llmContent":"Output: x\nExit Code: 0\n"}}`, false},
	} {
		client, _ := clients.Named(tt.client)
		hook, err := client.ParseHook([]byte(tt.payload))
		require.NoError(t, err)
		assert.Equal(t, tt.failed, hook.Failure != "", tt.payload)
	}
}

func TestReplyHasOneShape(t *testing.T) {
	hook := agent.Hook{Event: "SessionStart"}
	assert.Nil(t, agent.Reply(hook, "", ""))
	assert.Equal(t, `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"<a>"}}`+"\n", string(agent.Reply(hook, "<a>", "")))
	assert.JSONEq(t, `{"systemMessage":"b"}`, string(agent.Reply(hook, "", "b")))
}
