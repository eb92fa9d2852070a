package gemini

import (
	"path/filepath"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/home"
)

// Setup implements agent.Client.
func (Client) Setup(env home.Env) agent.Setup {
	settings := filepath.Join(root(env), "settings.json")
	return agent.Setup{
		Title: "Gemini CLI", Program: "gemini", Folder: root(env),
		HooksFile: settings, MCPFile: settings, Comments: true, Milliseconds: true,
		HooksOff:   agent.Setting{Path: "hooksConfig.enabled", Value: "false"},
		PluginFile: filepath.Join(root(env), "extensions", "tacit", "gemini-extension.json"), PluginMark: `"tacit"`,
		Events: []agent.Event{
			{Name: "SessionStart", Hook: "session-start"},
			{Name: "BeforeAgent", Hook: "prompt"},
			{Name: "AfterTool", Hook: "tool-failure"},
			{Name: "AfterAgent", Hook: "stop"},
			{Name: "SessionEnd", Hook: "stop"},
		},
	}
}
