package codex

import (
	"path/filepath"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/home"
)

// Setup implements agent.Client.
func (Client) Setup(env home.Env) agent.Setup {
	return agent.Setup{
		Title: "Codex CLI", Program: "codex", Folder: root(env),
		HooksFile: filepath.Join(root(env), "hooks.json"),
		MCPFile:   filepath.Join(root(env), "config.toml"),
		Events: []agent.Event{
			{Name: "SessionStart", Hook: "session-start"},
			{Name: "SubagentStart", Hook: "session-start", Since: "0.177.0"},
			{Name: "UserPromptSubmit", Hook: "prompt"},
			{Name: "PostToolUse", Hook: "tool-failure"},
			{Name: "Stop", Hook: "stop"},
			{Name: "SessionEnd", Hook: "stop", Since: "0.177.0"},
			{Name: "Interrupt", Hook: "stop", Since: "0.177.0"},
		},
		PluginFile: filepath.Join(root(env), "config.toml"), PluginMark: `\[plugins\."tacit@[^"]*"\]\s*enabled\s*=\s*true`,
		Advice: `start codex and trust Tacit's hooks when it says "Hooks need review"; until then it skips them silently`,
	}
}
