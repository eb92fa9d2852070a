package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// LongestTimeout ends a hook before its client does, which is after 3 s.
const LongestTimeout = 2500 * time.Millisecond

// Timeouts are how long a hook may take: as a rule, and for a session-start that has to start the daemon.
type Timeouts struct{ Usual, Start time.Duration }

// DefaultTimeouts hold unless the settings give others.
func DefaultTimeouts() Timeouts { return Timeouts{Usual: 200 * time.Millisecond, Start: time.Second} }

const timeoutsFormat = "%d %d\n"

func (d Dir) timeouts() string { return d.Join("hook.timeouts") }

// LeaveTimeouts puts the settings where a hook finds them, since parsing config.toml would slow every prompt.
func (d Dir) LeaveTimeouts(t Timeouts) error {
	if t != DefaultTimeouts() {
		return os.WriteFile(d.timeouts(), fmt.Appendf(nil, timeoutsFormat, t.Usual, t.Start), 0o600)
	}
	if err := os.Remove(d.timeouts()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Timeouts returns those that were left, or else the defaults.
func (d Dir) Timeouts() (t Timeouts) {
	text, err := os.ReadFile(d.timeouts())
	if err == nil {
		_, err = fmt.Sscanf(string(text), timeoutsFormat, &t.Usual, &t.Start)
	}
	if err != nil {
		return DefaultTimeouts()
	}
	return t
}
