package steering

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// CheckFolders pauses the trials of workspaces whose folder is gone from this machine, in every
// clone and worktree. It looks at the disk, so only a laptop calls it.
func (s *Service) CheckFolders(ctx context.Context) error {
	book, err := s.ledger.OwnPlaybook(ctx, domain.Self, s.rules)
	if err != nil {
		return err
	}
	book.Directives = slices.DeleteFunc(book.Directives, func(d *domain.Directive) bool { return d.Ended() || !d.NotSeenSince.IsZero() })
	known, err := s.ledger.Workspaces(ctx, domain.Self, book.Workspaces())
	if err != nil {
		return err
	}
	for _, w := range known {
		if exists(filepath.FromSlash(w.Folder)) {
			continue
		}
		folders, err := s.ledger.WorkspaceFolders(ctx, domain.Self, domain.ParseWorkspaceKey(w.Key))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(folders, exists) {
			continue
		}
		if _, err := s.change(ctx, domain.Self, func(book *domain.Playbook, now time.Time) error {
			book.Lose(w.Key, cmp.Or(w.Seen, now))
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

func exists(folder string) bool {
	_, err := os.Stat(folder)
	return !errors.Is(err, fs.ErrNotExist)
}
