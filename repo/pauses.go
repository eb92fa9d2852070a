package repo

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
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

func pausesOf(ctx context.Context, db bun.IDB, c domain.Conversation) (pauses domain.Pauses, err error) {
	err = db.NewSelect().Model(&pauses).Where(`subject IN ('', ?0, ?1) OR subject IN (SELECT project_id FROM conversations WHERE id = ?1)
		OR subject = substr(?2, 1, length(subject))`, c.ProjectID, c.ID, folderKey(c.Folder)+string(filepath.Separator)).Scan(ctx)
	return pauses, err
}

// withoutPaused takes out of a capture what happened in a pause. That is marked as seen,
// since its time alone would not keep it out of a later reading.
func withoutPaused(ctx context.Context, tx bun.Tx, capture Capture) (Capture, error) {
	c := capture.Conversation
	pauses, err := pausesOf(ctx, tx, c)
	var resumed []time.Time
	if len(pauses) > 0 {
		err = tx.NewRaw("SELECT live_since FROM conversations WHERE id = ?", c.ID).Scan(ctx, &resumed)
	}
	if err != nil {
		return capture, err
	}
	// A conversation that is resumed in a pause brings its past along.
	hide := func(from, to time.Time) bool {
		return pauses.Hide(from, to, !c.History && !slices.ContainsFunc(resumed, from.Before))
	}
	barred, err := barredTurns(ctx, tx, c.PersonID, capture.Digests)
	if err != nil {
		return capture, err
	}
	var hidden []seenEvent
	capture.Events = slices.DeleteFunc(slices.Clone(capture.Events), func(e domain.Event) bool {
		if !hide(e.At, e.At) {
			return false
		}
		hidden = append(hidden, seenEvent{seenHash(c.PersonID, e.ID)})
		if turn := seenHash(c.PersonID, e.TurnID); !slices.Contains(barred, turn) { // its digest holds the same words
			barred, hidden = append(barred, turn), append(hidden, seenEvent{turn})
		}
		return true
	})
	var digests []domain.Digest
	for _, d := range capture.Digests {
		if hash := seenHash(c.PersonID, d.ID); !slices.Contains(barred, hash) && !hide(d.StartedAt, d.EndedAt) {
			digests = append(digests, d)
		} else if hidden = append(hidden, seenEvent{hash}); len(digests) > 0 && digests[len(digests)-1].Reply == d.Prompt {
			before := &digests[len(digests)-1] // its reply is the hidden prompt
			before.Reply, before.Correction = "", ""
		}
	}
	capture.Digests = digests
	return capture, insertNew(ctx, tx, hidden)
}

// barredTurns returns the hashes of those digests that were hidden or forgotten before.
func barredTurns(ctx context.Context, tx bun.Tx, personID string, digests []domain.Digest) (barred []int64, err error) {
	if len(digests) == 0 {
		return nil, nil
	}
	hashes := make([]int64, len(digests))
	for i, d := range digests {
		hashes[i] = seenHash(personID, d.ID)
	}
	err = tx.NewRaw("SELECT hash FROM seen_events WHERE hash IN (?)", bun.List(hashes)).Scan(ctx, &barred)
	return barred, err
}
