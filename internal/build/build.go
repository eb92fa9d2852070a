// Package build names the build that is running.
package build

// version is set by the linker.
var version = "dev"

// Version is the release that this program was built as, or "dev".
func Version() string { return version }
