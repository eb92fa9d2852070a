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
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/repo"
)

// CheckFolders pauses the trials of workspaces whose folder is gone from this machine, in every
// clone and worktree. It looks at the disk, so only a laptop calls it.
func (s *Service) CheckFolders(ctx context.Context) error {
	if err := s.mendRoots(ctx); err != nil {
		return err
	}
	book, err := s.ledger.StandingPlaybook(ctx, domain.Self, s.rules, nil)
	if err != nil {
		return err
	}
	known, err := s.ledger.Workspaces(ctx, domain.Self, watched(book))
	missing := slices.DeleteFunc(known, func(w domain.WorkspaceInfo) bool { return exists(filepath.FromSlash(w.Folder)) })
	if err != nil || len(missing) == 0 {
		return err
	}
	own, err := s.ledger.OwnPlaybook(ctx, domain.Self, s.rules)
	if err != nil {
		return err
	}
	ownKeys := watched(own)
	for _, w := range missing {
		// The pool's directives for a workspace that had no conversation here come from another laptop of the user's.
		if w.Seen.IsZero() && !slices.Contains(ownKeys, w.Key) {
			continue
		}
		folders, err := s.ledger.WorkspaceFolders(ctx, domain.Self, domain.ParseWorkspaceKey(w.Key))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(folders, exists) {
			continue
		}
		if err := s.changeEveryHome(ctx, domain.Self, func(book *domain.Playbook) { book.Lose(w.Key, cmp.Or(w.Seen, s.ledger.Now())) }); err != nil {
			return err
		}
	}
	return nil
}

// watched returns the workspaces of the directives that have neither ended nor lost their folder, and drops the rest from book.
func watched(book *domain.Playbook) []string {
	book.Directives = slices.DeleteFunc(book.Directives, func(d *domain.Directive) bool { return d.Ended() || !d.NotSeenSince.IsZero() })
	return book.Workspaces()
}

// mendRoots gives each project whose folder is gone another of its clones, since workspaces are named after that folder.
func (s *Service) mendRoots(ctx context.Context) error {
	others, err := s.ledger.OtherFolders(ctx)
	if err != nil {
		return err
	}
	for _, other := range others {
		if exists(other.Root) {
			continue
		}
		if where := place.Of(other.Folder); !where.Gone && where.Main == other.Folder && where.Birth == other.Birth {
			if err := s.ledger.MoveRoot(ctx, other); err != nil {
				return err
			}
		}
	}
	return nil
}

// regain notes that a conversation has started in workspaces, and returns the directives as they then stand.
func (s *Service) regain(ctx context.Context, personID string, workspaces []string) (*domain.Playbook, error) {
	err := s.changeEveryHome(ctx, personID, func(book *domain.Playbook) {
		for _, key := range workspaces {
			book.Regain(key)
		}
	})
	if err != nil {
		return nil, err
	}
	return s.ledger.Playbook(ctx, personID, s.rules)
}

func (s *Service) changeEveryHome(ctx context.Context, personID string, change func(*domain.Playbook)) error {
	_, err := s.ledger.ChangePlaybook(ctx, repo.PlaybookChange{
		PersonID: personID, Rules: s.rules, Copies: true,
		Apply: func(book *domain.Playbook, _ time.Time) error {
			change(book)
			return nil
		},
	})
	return err
}

func exists(folder string) bool {
	_, err := os.Stat(folder)
	return !errors.Is(err, fs.ErrNotExist)
}
