package claudecode

import (
	"cmp"
	"path/filepath"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/home"
)

// Setup implements agent.Client.
func (Client) Setup(env home.Env) agent.Setup {
	return agent.Setup{
		Title: "Claude Code", Program: "claude", Folder: root(env),
		HooksFile: filepath.Join(root(env), "settings.json"),
		MCPFile:   filepath.Join(cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), env.UserHome()), ".claude.json"),
		HooksOff:  agent.Setting{Path: "disableAllHooks", Value: "true"},
		Events: []agent.Event{
			{Name: "SessionStart", Hook: "session-start"},
			{Name: "SubagentStart", Hook: "session-start", Since: "2.1.0"},
			{Name: "UserPromptSubmit", Hook: "prompt"},
			{Name: "PostToolUseFailure", Hook: "tool-failure", Since: "2.1.0"},
			{Name: "Stop", Hook: "stop"},
			{Name: "SessionEnd", Hook: "stop", Since: "2.0.0"},
			{Name: "Interrupt", Hook: "stop", Since: "2.1.358"},
			{Name: "StopFailure", Hook: "stop", Since: "2.1.358"},
		},
		PluginFile: filepath.Join(root(env), "settings.json"), PluginMark: `"tacit@[^"]*"\s*:\s*true`,
		Assumed: "2.1.50",
	}
}
