package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
)

// Survey is the past transcripts found under some paths.
type Survey struct {
	// Unread are those with records that the ledger has not taken in, oldest first.
	Unread []domain.Transcript `json:"-"`

	Transcripts int   `json:"transcripts"`
	New         int   `json:"new"`
	NewBytes    int64 `json:"new_bytes"`
	// Skipped counts the JSON files that are no transcript of a known client, or of a folder that is never read.
	Skipped int `json:"skipped"`
}

type file struct {
	path    string
	size    int64
	changed time.Time
	named   bool // by the user, rather than found in a folder
}

// Survey looks for transcripts in files and folders, and changes nothing.
func (s Service) Survey(ctx context.Context, paths []string) (Survey, error) {
	var survey Survey
	files, err := candidates(paths)
	if err != nil {
		return survey, err
	}
	for _, f := range files {
		known, err := s.Ledger.Transcript(ctx, domain.TranscriptID(f.path))
		if err != nil && !errors.Is(err, domain.ErrNotFound) {
			return survey, err
		}
		if known.Stamp == Stamp(f.path) {
			survey.Transcripts++
			continue
		}
		client, err := clients.Recognise(f.path)
		if errors.Is(err, agent.ErrNotTranscript) && (!f.named || len(files) > 1) {
			survey.Skipped++
			continue
		} else if err != nil {
			return survey, err
		}
		if s.startsOffLimits(client, f.path) {
			survey.Skipped++
			continue
		}
		survey.Transcripts++
		survey.New++
		survey.NewBytes += f.size
		survey.Unread = append(survey.Unread, domain.Transcript{ID: domain.TranscriptID(f.path), Client: client.Name(), Path: f.path})
	}
	return survey, nil
}

func (s Service) startsOffLimits(client agent.Client, path string) bool {
	if len(s.NeverRead) > 0 {
		for chunk := range s.Reader.Read(client, path, "") { //nolint:errcheck // the reading itself reports it
			return s.OffLimits(chunk.Session.Folder)
		}
	}
	return false
}

func candidates(paths []string) ([]file, error) {
	var files []file
	for _, path := range paths {
		root, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(root)
		if err != nil {
			return nil, fmt.Errorf("look for transcripts: %w", err)
		}
		if !info.IsDir() {
			files = append(files, file{root, info.Size(), info.ModTime(), true})
			continue
		}
		err = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
			if ext := strings.ToLower(filepath.Ext(name)); err != nil || ext != ".jsonl" && ext != ".json" {
				return err
			}
			path := filepath.Join(root, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				files = append(files, file{path, info.Size(), info.ModTime(), false})
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("look for transcripts in %s: %w", path, err)
		}
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(a.changed.Compare(b.changed), cmp.Compare(a.path, b.path)) })
	return slices.CompactFunc(files, func(a, b file) bool { return a.path == b.path }), nil
}
