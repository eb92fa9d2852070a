// Package spool holds what hooks must not lose while the daemon is away. It holds paths and ids, never text.
package spool

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/home"
)

const (
	noteSuffix = ".note"
	keepStrays = 24 * time.Hour
)

// Spool is the folder of notes in a home.
type Spool struct{ Home home.Dir }

// Note says that a transcript has grown. Its keys are those that every client's hook payload has.
type Note struct {
	Client  string `json:"client"`
	Session string `json:"session_id"`
	Path    string `json:"transcript_path"`
	Folder  string `json:"cwd"`
}

// Transcript returns the file that n names, as a hook saw it at a time.
func (n Note) Transcript(at time.Time) domain.Transcript {
	path := filepath.Clean(n.Path)
	return domain.Transcript{ID: domain.TranscriptID(path), Client: n.Client, Path: path, Session: n.Session, Folder: n.Folder, HookedAt: at}
}

func (s Spool) path(name string) string { return filepath.Join(s.Home.Spool(), name) }

// Put leaves a note, in place of any earlier one about the same transcript, and returns that transcript's id.
func (s Spool) Put(n Note) (string, error) {
	id := n.Transcript(time.Time{}).ID
	body, err := json.Marshal(n)
	if err != nil {
		return id, err
	}
	// No fsync, which can take longer than a hook may: a note lost with the power is made up by the next hook.
	draft := s.path(id + "." + strconv.Itoa(os.Getpid()))
	if err := s.write(draft, body); err != nil {
		os.Remove(draft)
		return id, err
	}
	return id, os.Rename(draft, s.path(id+noteSuffix))
}

func (s Spool) write(path string, body []byte) error {
	if err := os.WriteFile(path, body, 0o600); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.Home.Create(); err != nil {
		return err
	}
	return os.WriteFile(path, body, 0o600)
}

// Drain hands every note to keep, and removes them once it has succeeded.
func (s Spool) Drain(keep func([]Note) error) error {
	entries, err := os.ReadDir(s.Home.Spool())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read spool: %w", err)
	}
	var notes []Note
	var spent []string
	for _, entry := range entries {
		path := s.path(entry.Name())
		if !strings.HasSuffix(path, noteSuffix) {
			continue
		}
		var n Note
		if body, err := os.ReadFile(path); err == nil && json.Unmarshal(body, &n) == nil {
			notes = append(notes, n)
		}
		spent = append(spent, path)
	}
	if err := keep(notes); err != nil {
		return err
	}
	for _, path := range spent {
		os.Remove(path)
	}
	return nil
}

// Prune removes the drafts of hooks that were killed, and debts to conversations that never went on.
func (s Spool) Prune(now time.Time) {
	entries, _ := os.ReadDir(s.Home.Spool())
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && !strings.HasSuffix(entry.Name(), noteSuffix) && now.Sub(info.ModTime()) > keepStrays {
			os.Remove(s.path(entry.Name()))
		}
	}
}
