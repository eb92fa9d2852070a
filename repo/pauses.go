package repo

import (
	"context"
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

// withoutPaused takes out of a capture what happened in a pause. That is marked as seen,
// since its time alone would not keep it out of a later reading.
func withoutPaused(ctx context.Context, tx bun.Tx, capture Capture) (Capture, error) {
	c := capture.Conversation
	var pauses domain.Pauses
	err := tx.NewSelect().Model(&pauses).
		Where("subject IN ('', ?0, ?1) OR subject IN (SELECT project_id FROM conversations WHERE id = ?1)", c.ProjectID, c.ID).Scan(ctx)
	if err != nil {
		return capture, err
	}
	var hidden []seenEvent
	capture.Events = slices.DeleteFunc(slices.Clone(capture.Events), func(e domain.Event) bool {
		hide := pauses.Hide(e.At, e.At, !c.History)
		if hide {
			hidden = append(hidden, seenEvent{seenHash(c.PersonID, e.ID)})
		}
		return hide
	})
	barred, err := barredTurns(ctx, tx, c.PersonID, capture.Digests)
	if err != nil {
		return capture, err
	}
	var digests []domain.Digest
	for _, d := range capture.Digests {
		if hash := seenHash(c.PersonID, d.ID); !slices.Contains(barred, hash) && !pauses.Hide(d.StartedAt, d.EndedAt, !c.History) {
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
