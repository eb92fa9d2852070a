package app

import (
	"cmp"
)

// version is set by the linker.
var version string

// Version names this build.
func Version() string { return cmp.Or(version, "dev") }
