package repo

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Workspaces describes the workspaces with the given keys, each under a name that tells it from the others.
func (l *Ledger) Workspaces(ctx context.Context, personID string, keys []string) ([]domain.WorkspaceInfo, error) {
	known, err := workspaces(ctx, l.db, personID, keys)
	return known, wrap("read workspaces", err)
}

func workspaces(ctx context.Context, db bun.IDB, personID string, keys []string) ([]domain.WorkspaceInfo, error) {
	var known []domain.WorkspaceInfo
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		w := domain.ParseWorkspaceKey(key)
		var project domain.Project
		var seen time.Time
		for _, err := range []error{
			db.NewSelect().Model(&project).Where("id = ?", w.ProjectID).Scan(ctx),
			startedIn(db, personID, w).Column("started_at").Order("started_at DESC").Limit(1).Scan(ctx, &seen),
		} {
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return nil, err
			}
		}
		root := cmp.Or(filepath.ToSlash(project.Root), project.Name, w.ProjectID)
		known = append(known, domain.WorkspaceInfo{Key: key, Folder: path.Join(root, w.Path), Seen: seen})
	}
	domain.NameWorkspaces(known)
	return known, nil
}

func startedIn(db bun.IDB, personID string, w domain.Workspace) *bun.SelectQuery {
	return db.NewSelect().Table("conversations").Where("person_id = ? AND project_id = ? AND path = ?", personID, w.ProjectID, w.Path)
}

// WorkspaceFolders returns the folders, in any clone or worktree, where a workspace's conversations started.
func (l *Ledger) WorkspaceFolders(ctx context.Context, personID string, w domain.Workspace) (folders []string, err error) {
	err = startedIn(l.db, personID, w).Distinct().Column("folder").Scan(ctx, &folders)
	return folders, wrap("list folders", err)
}

// WorkspaceKeys returns the keys of the workspaces where a person has had a conversation.
func (l *Ledger) WorkspaceKeys(ctx context.Context, personID string) ([]string, error) {
	var all []domain.Workspace
	err := l.db.NewSelect().Table("conversations").Distinct().Column("project_id", "path").Where("person_id = ?", personID).Scan(ctx, &all)
	keys := make([]string, len(all))
	for i, w := range all {
		keys[i] = w.Key()
	}
	return keys, wrap("list workspaces", err)
}
