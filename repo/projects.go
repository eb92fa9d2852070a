package repo

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Workspace returns the workspace that a place belongs to, without writing. For a place
// that is new, it is the one that EnterWorkspace will create.
func (l *Ledger) Workspace(ctx context.Context, place domain.Place) (domain.Workspace, error) {
	workspace, _, err := findWorkspace(ctx, l.db, place)
	return workspace, wrap("find project", err)
}

// EnterWorkspace is Workspace, and remembers the place's remote and folders for its project.
func (l *Ledger) EnterWorkspace(ctx context.Context, place domain.Place) (domain.Workspace, error) {
	workspace, fresh, err := findWorkspace(ctx, l.db, place)
	if err != nil || len(fresh) == 0 {
		return workspace, wrap("find project", err)
	}
	project := domain.Project{
		ID: workspace.ProjectID, Root: place.Main, Remote: place.Remote,
		Name: path.Base(cmp.Or(place.Remote, filepath.ToSlash(place.Main))),
	}
	return workspace, l.write(ctx, "remember project", func(ctx context.Context, tx bun.Tx) error {
		err := exec(tx.NewInsert().Model(&project).On("CONFLICT (id) DO UPDATE").
			Set("root = EXCLUDED.root, remote = COALESCE(NULLIF(EXCLUDED.remote, ''), project.remote)").Exec(ctx))
		if err != nil {
			return err
		}
		return exec(tx.NewInsert().Model(&fresh).On("CONFLICT (key) DO UPDATE").Exec(ctx))
	})
}

func findWorkspace(ctx context.Context, db bun.IDB, place domain.Place) (domain.Workspace, []domain.ProjectKey, error) {
	var known []domain.ProjectKey
	err := db.NewSelect().Model(&known).Where("key IN (?)", bun.List(place.KeysToTry())).Scan(ctx)
	workspace, fresh := place.Workspace(known)
	return workspace, fresh, err
}

// Project returns one project.
func (l *Ledger) Project(ctx context.Context, id string) (project domain.Project, err error) {
	err = l.db.NewSelect().Model(&project).Where("id = ?", id).Scan(ctx)
	return project, wrap("project "+id, err)
}

// Projects returns every project, by name.
func (l *Ledger) Projects(ctx context.Context) (projects []domain.Project, err error) {
	err = l.db.NewSelect().Model(&projects).Order("name", "id").Scan(ctx)
	return projects, wrap("list projects", err)
}

// OtherFolder is a folder, besides its root, that a project has been seen in.
type OtherFolder struct{ ProjectID, Root, Folder, Birth string }

// OtherFolders returns those of every project.
func (l *Ledger) OtherFolders(ctx context.Context) (others []OtherFolder, err error) {
	err = l.db.NewRaw(`SELECT project_id, root, substr(key, length(?0) + 1) AS folder, birth FROM project_keys JOIN projects ON id = project_id
		WHERE substr(key, 1, length(?0)) = ?0 AND key <> ?0 || root ORDER BY key`, domain.FolderKey("")).Scan(ctx, &others)
	return others, wrap("list folders", err)
}

// MoveRoot makes a folder its project's root, unless the root has changed since it was listed.
func (l *Ledger) MoveRoot(ctx context.Context, to OtherFolder) error {
	return l.write(ctx, "move project", func(ctx context.Context, tx bun.Tx) error {
		return exec(tx.NewUpdate().Table("projects").Set("root = ?", to.Folder).Where("id = ? AND root = ?", to.ProjectID, to.Root).Exec(ctx))
	})
}

// MergeProjects moves all that one project holds, and its remotes and folders, into another.
func (l *Ledger) MergeProjects(ctx context.Context, from, into string) error {
	return l.write(ctx, "merge projects", func(ctx context.Context, tx bun.Tx) error {
		if err := lockCards(ctx, tx); err != nil {
			return err
		}
		if err := errors.Join(mergeShares(ctx, tx, from, into), mergePauses(ctx, tx, from, into)); err != nil {
			return err
		}
		var cards []domain.Card
		if err := tx.NewSelect().Model(&cards).Where("project_id = ?", from).Order("seq").Scan(ctx); err != nil {
			return err
		}
		for i := range cards {
			cards[i].ProjectID = into
		}
		if err := saveCards(ctx, tx, cards...); err != nil {
			return err
		}
		for _, table := range []string{"project_keys", "conversations", "reviews", "tombstones"} {
			if err := exec(tx.NewUpdate().Table(table).Set("project_id = ?", into).Where("project_id = ?", from).Exec(ctx)); err != nil {
				return err
			}
		}
		if err := l.mergeDirectives(ctx, tx, from, into); err != nil {
			return err
		}
		return exec(tx.NewDelete().Table("projects").Where("id = ?", from).Exec(ctx))
	})
}
