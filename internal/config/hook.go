package config

import (
	"errors"
	"time"

	"github.com/tacit-memory/tacit/internal/home"
)

// Hook sets how long a hook may take.
type Hook struct {
	Timeout Duration `toml:"timeout"`
	// StartTimeout is for a session-start that has to start the daemon.
	StartTimeout Duration `toml:"start_timeout"`
}

func defaultHook() Hook {
	t := home.DefaultTimeouts()
	return Hook{Timeout: Duration{t.Usual}, StartTimeout: Duration{t.Start}}
}

// Timeouts returns the settings as the hooks take them.
func (h Hook) Timeouts() home.Timeouts {
	return home.Timeouts{Usual: h.Timeout.Duration, Start: h.StartTimeout.Duration}
}

func (h Hook) validate() error {
	const shortest = 50 * time.Millisecond
	return errors.Join(
		between("hook.timeout", h.Timeout.Duration, shortest, home.LongestTimeout),
		between("hook.start_timeout", h.StartTimeout.Duration, shortest, home.LongestTimeout),
	)
}
