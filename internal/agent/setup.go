package agent

import "golang.org/x/mod/semver"

// Setup says where a client keeps its settings, and what Tacit adds to them.
type Setup struct {
	Title   string
	Program string
	// Folder exists once the client has been used.
	Folder string

	// HooksFile is JSON, and may have comments if Comments is set. MCPFile is the same, or TOML.
	HooksFile, MCPFile string
	Comments           bool
	Events             []Event
	// Assumed is the version taken for a client whose program does not tell.
	Assumed string
	// Milliseconds says that a hook's timeout is not in seconds.
	Milliseconds bool
	// HooksOff is the setting in HooksFile that turns every hook off.
	HooksOff Setting

	// PluginFile matches the pattern PluginMark while Tacit's plugin is on.
	PluginFile, PluginMark string

	// Advice is what only the user can do once the hooks are written.
	Advice string
}

// Setting is a JSON value at a dotted path.
type Setting struct{ Path, Value string }

// Event ties one of a client's events to the hook that it runs.
type Event struct {
	Name string
	Hook string
	// Since is the first version known to have the event, if some lack it. A client may
	// ignore its whole settings file over one name that it does not know.
	Since string
}

// AtLeast reports whether a client's version is least or later. An unknown version is not.
func AtLeast(version, least string) bool {
	return semver.Compare("v"+version, "v"+least) >= 0
}
