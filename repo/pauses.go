package repo

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Pause stops capture in a project or, given none, everywhere.
func (l *Ledger) Pause(ctx context.Context, projectID string) error {
	return l.write(ctx, "pause", func(ctx context.Context, tx bun.Tx) error {
		paused, err := tx.NewSelect().Table("pauses").Where("subject = ? AND ended_at = ?", projectID, time.Time{}).Exists(ctx)
		if err != nil || paused {
			return err
		}
		return insertNew(ctx, tx, []domain.Pause{{Subject: projectID, StartedAt: l.now()}})
	})
}

// Resume ends the pauses of the given projects; the empty id stands for the pause of everything.
func (l *Ledger) Resume(ctx context.Context, projectIDs ...string) error {
	return l.write(ctx, "resume", func(ctx context.Context, tx bun.Tx) error {
		return exec(tx.NewUpdate().Table("pauses").Set("ended_at = ?", l.now()).
			Where("subject IN (?) AND ended_at = ?", bun.List(projectIDs), time.Time{}).Exec(ctx))
	})
}

// OpenPauses returns the pauses that last.
func (l *Ledger) OpenPauses(ctx context.Context) (pauses []domain.Pause, err error) {
	err = l.db.NewSelect().Model(&pauses).Where("ended_at = ?", time.Time{}).Order("subject").Scan(ctx)
	return pauses, wrap("list pauses", err)
}

// hidePast keeps all that a project or conversation has said until now from ever being read.
func (l *Ledger) hidePast(ctx context.Context, tx bun.Tx, subject string) error {
	return exec(tx.NewInsert().Model(&domain.Pause{Subject: subject, EndedAt: l.now()}).On("CONFLICT (subject, started_at) DO UPDATE").Exec(ctx))
}

// mergePauses lets a pause that lasts go on in the merged project. One that has ended is
// left with the folders of its project, so that it hides nothing of the other's past.
func mergePauses(ctx context.Context, tx bun.Tx, from, into string) error {
	const copyTo = "INSERT INTO pauses (subject, started_at, ended_at) SELECT "
	return errors.Join(
		exec(tx.NewRaw(copyTo+"?, started_at, ended_at FROM pauses WHERE subject = ? AND ended_at = ? ON CONFLICT DO NOTHING", into, from, time.Time{}).Exec(ctx)),
		exec(tx.NewRaw(copyTo+`key || ?2, started_at, ended_at FROM pauses, project_keys
			WHERE subject = ?0 AND project_id = ?0 AND ended_at > ?1 ON CONFLICT DO NOTHING`, from, time.Time{}, string(filepath.Separator)).Exec(ctx)),
		execAll(ctx, tx, from, "DELETE FROM pauses WHERE subject = ?0"),
	)
}

// Paused reports whether capture is paused for a conversation now.
func (l *Ledger) Paused(ctx context.Context, c domain.Conversation) (bool, error) {
	pauses, err := pausesOf(ctx, l.db, c)
	return pauses.Hide(l.now(), l.now(), true), wrap("list pauses", err)
}

// pausesOf finds a conversation's pauses. Outside a repository each folder is a project, so there the
// pauses of the folders above count too, but not their forgetting, which has no start.
func pausesOf(ctx context.Context, db bun.IDB, c domain.Conversation) (pauses domain.Pauses, err error) {
	const separator = string(filepath.Separator)
	// Each forgotten conversation leaves a pause, so the subjects are listed for the index to find.
	folder, subjects := domain.FolderKey(c.Folder)+separator, []string{"", c.ProjectID, c.ID}
	for i := range len(folder) {
		if folder[i] == filepath.Separator {
			subjects = append(subjects, folder[:i+1])
		}
	}
	err = db.NewSelect().Model(&pauses).Where(`subject IN (?5) OR subject IN (SELECT project_id FROM conversations WHERE id = ?1)
		OR started_at > ?4 AND subject IN (SELECT project_id FROM project_keys WHERE birth = '' AND key || ?3 = substr(?2, 1, length(key) + 1))
			AND NOT EXISTS (SELECT 1 FROM project_keys WHERE project_id = ?0 AND birth <> '')`,
		c.ProjectID, c.ID, folder, separator, time.Time{}, bun.List(subjects)).Scan(ctx)
	return pauses, err
}
