package agent

import "golang.org/x/mod/semver"

// AtLeast reports whether a client's version is least or later. An unknown version is not.
func AtLeast(version, least string) bool {
	return semver.Compare("v"+version, "v"+least) >= 0
}
