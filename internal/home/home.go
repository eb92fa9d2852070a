// Package home names the files under TACIT_HOME and reaches the daemon that lives there.
// The hook links it, so it imports only the standard library.
package home

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Dir is the absolute path of the folder that holds all of Tacit's state.
type Dir string

// Env is a process's environment, as os.Environ gives it.
type Env []string

// Get returns a variable's value, or nothing.
func (e Env) Get(name string) (value string) {
	for _, pair := range e {
		if v, ok := strings.CutPrefix(pair, name+"="); ok {
			value = v
		}
	}
	return value
}

// UserHome returns the user's own home folder.
func (e Env) UserHome() string {
	if runtime.GOOS == "windows" {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

// Find returns the folder that env names, without creating it.
func Find(env Env) (Dir, error) {
	path := cmp.Or(env.Get("TACIT_HOME"), "~/.tacit")
	if rest, ok := strings.CutPrefix(path, "~/"); ok { // no shell spells it out in a client's settings or a unit file
		if env.UserHome() == "" {
			return "", errors.New("HOME is not set, so set TACIT_HOME to a whole path")
		}
		path = filepath.Join(env.UserHome(), rest)
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
}

// Create makes the folder if it is missing, and closes it to other users.
func (d Dir) Create() error {
	if err := errors.Join(os.MkdirAll(d.Spool(), 0o700), os.Chmod(string(d), 0o700)); err != nil {
		return fmt.Errorf("prepare TACIT_HOME: %w", err)
	}
	return nil
}

// Join returns the path of a file in the folder.
func (d Dir) Join(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Config is the settings file.
func (d Dir) Config() string { return d.Join("config.toml") }

// Ledger is the SQLite database.
func (d Dir) Ledger() string { return d.Join("ledger.db") }

// Model is the folder of the embedding model.
func (d Dir) Model() string { return d.Join("model") }

// Log is the daemon's log.
func (d Dir) Log() string { return d.Join("daemon.log") }

// Lock is held by the one daemon.
func (d Dir) Lock() string { return d.Join("daemon.lock") }

// Fault says why the daemon last failed to start.
func (d Dir) Fault() string { return d.Join("daemon.fault") }

// Spool is the folder in which hooks leave notes.
func (d Dir) Spool() string { return d.Join("spool") }
