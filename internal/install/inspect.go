package install

import (
	"fmt"
	"os"
	"regexp"

	"github.com/tidwall/gjson"
)

// State is what a client's settings hold of Tacit.
type State struct {
	Hooks []Registration
	// HooksOff says that the user has turned all hooks off.
	HooksOff bool
	// Plugin says that Tacit's plugin is on. It has hooks and a server of its own.
	Plugin bool
	// Server is the command of the MCP server, if it is registered.
	Server string
}

// Inspect reads the client's settings.
func (t Target) Inspect() (state State, err error) {
	if text, err := os.ReadFile(t.PluginFile); err == nil {
		state.Plugin = regexp.MustCompile(t.PluginMark).Match(text)
	}
	for _, path := range t.files() {
		f, err := readFile(path)
		if err != nil {
			return state, err
		}
		if isTOML(path) {
			own, _, err := tomlSettings(f.text)
			if err != nil {
				return state, fmt.Errorf("%s: %w", path, err)
			}
			state.Server = own.Command
			continue
		}
		settings, err := t.parse(f)
		if err != nil {
			return state, fmt.Errorf("%s: %w", path, err)
		}
		if path == t.HooksFile {
			state.Hooks = settings.registered()
			state.HooksOff = t.HooksOff.Path != "" && gjson.GetBytes(standard(&settings.root), t.HooksOff.Path).Raw == t.HooksOff.Value
		}
		if path == t.MCPFile {
			state.Server = settings.server().Command
		}
	}
	return state, nil
}
