package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Capture sets what Tacit may read.
type Capture struct {
	// NeverRead are folders whose conversations, and those of all below them, Tacit leaves alone.
	NeverRead []string `toml:"never_read"`
	// EventChars is how much of one message, tool call or result is kept.
	EventChars int `toml:"event_chars"`
	// NoticeAfter is how long work waits on the user before a conversation starts by saying so.
	NoticeAfter Duration `toml:"notice_after"`
}

func defaultCapture() Capture {
	return Capture{EventChars: domain.DefaultEventChars, NoticeAfter: Duration{24 * time.Hour}}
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
	return errors.Join(
		between("capture.event_chars", c.EventChars, 100, domain.MaxEventChars),
		atLeast("capture.notice_after", c.NoticeAfter.Duration, 0),
	)
}
