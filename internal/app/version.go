package app

import (
	"cmp"
	"strings"

	"github.com/tacit-memory/tacit/internal/config"
)

// version is set by the linker.
var version string

// Version names this build.
func Version() string { return cmp.Or(version, "dev") }

// ModelName names the configured model, if there is one.
func (a *App) ModelName() string {
	switch llm := a.Config.LLM; {
	case !llm.Configured():
		return ""
	case llm.Backend == config.BackendClaude:
		return strings.TrimSpace("claude " + llm.Model)
	default:
		return llm.Model
	}
}
