package repo

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type projectKey struct {
	Key, ProjectID, Birth string
}

func remoteKey(remote string) string { return "remote:" + remote }
func folderKey(folder string) string { return "folder:" + folder }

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

// findWorkspace also returns the keys that the ledger should gain or change.
func findWorkspace(ctx context.Context, db bun.IDB, place domain.Place) (domain.Workspace, []projectKey, error) {
	own := slices.Compact([]projectKey{{Key: folderKey(place.Main), Birth: place.Birth}, {Key: folderKey(place.Root), Birth: place.Birth}})
	if place.Remote != "" {
		own = slices.Insert(own, 0, projectKey{Key: remoteKey(place.Remote)})
	}
	var names []string
	for _, key := range own {
		names = append(names, key.Key)
	}
	for _, folder := range formerRoots(place) {
		names = append(names, folderKey(folder))
	}
	var known []projectKey
	if err := db.NewSelect().Model(&known).Where("key IN (?)", bun.List(names)).Scan(ctx); err != nil {
		return domain.Workspace{}, nil, err
	}
	for _, root := range formerRoots(place) {
		i := slices.IndexFunc(known, func(k projectKey) bool { return k.Key == folderKey(root) && k.Birth != "" })
		if i >= 0 {
			return domain.Workspace{ProjectID: known[i].ProjectID, Path: below(root, place.Folder)}, nil, nil
		}
	}
	id := cmp.Or(claimedBy(own, known, place), domain.NewID("p", own[0].Key))
	var fresh []projectKey
	for _, key := range own {
		if key.ProjectID = id; !slices.Contains(known, key) {
			fresh = append(fresh, key)
		}
	}
	return domain.Workspace{ProjectID: id, Path: below(place.Root, place.Folder)}, fresh, nil
}

// claimedBy returns the project that the first known key of a place points to.
// A folder that now holds a clone of another repository points nowhere.
func claimedBy(own, known []projectKey, place domain.Place) string {
	for _, key := range own {
		for _, k := range known {
			recloned := place.Remote != "" && k.Birth != "" && k.Birth != place.Birth
			if k.Key == key.Key && !recloned {
				return k.ProjectID
			}
		}
	}
	return ""
}

// formerRoots lists, nearest first, the folders that may have been the working tree of a place that is gone.
func formerRoots(place domain.Place) []string {
	var roots []string
	for dir := place.Folder; place.Gone && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dir == place.Root && place.Birth != "" {
			break // a repository that still exists speaks for itself
		}
		roots = append(roots, dir)
	}
	return roots
}

func below(root, folder string) string {
	rel, err := filepath.Rel(root, folder)
	if err != nil || rel == "." {
		return ""
	}
	return filepath.ToSlash(rel)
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
