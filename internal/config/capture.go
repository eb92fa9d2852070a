package config

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Capture sets what Tacit may read.
type Capture struct {
	// NeverRead are folders whose conversations, and those of all below them, Tacit leaves alone.
	NeverRead []string `toml:"never_read"`
}

// Folders returns NeverRead with a leading ~ spelled out.
func (c Capture) Folders() []string {
	var folders []string
	for _, folder := range c.NeverRead {
		folders = append(folders, expandHome(folder))
	}
	return folders
}

func (c Capture) validate() error {
	for _, folder := range c.Folders() {
		if !filepath.IsAbs(folder) || strings.ContainsAny(folder, "*?") {
			return fmt.Errorf("capture.never_read takes whole paths of folders, from / or ~/ and without wildcards, not %q", folder)
		}
	}
	return nil
}
