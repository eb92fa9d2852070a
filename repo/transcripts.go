package repo

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// NoteTranscripts makes reading the files due. What a hook says of a file replaces what was known.
func (l *Ledger) NoteTranscripts(ctx context.Context, transcripts ...domain.Transcript) error {
	if len(transcripts) == 0 {
		return nil
	}
	return l.write(ctx, "note transcripts", func(ctx context.Context, tx bun.Tx) error {
		for _, t := range transcripts {
			job := domain.NewJob(domain.JobRead, t.ID, domain.Self, domain.QueueHistory)
			insert := tx.NewInsert().Model(&t)
			if t.HookedAt.IsZero() {
				insert.On("CONFLICT DO NOTHING")
			} else {
				job.Queue = domain.QueueQuick
				// The agent may cd, but the conversation stays where it started.
				insert.On("CONFLICT (id) DO UPDATE").Set("session = EXCLUDED.session, hooked_at = EXCLUDED.hooked_at").
					Set("folder = CASE WHEN transcript.session = EXCLUDED.session THEN transcript.folder ELSE EXCLUDED.folder END")
			}
			if err := exec(insert.Exec(ctx)); err != nil {
				return err
			}
			if err := l.makeDue(ctx, tx, job); err != nil {
				return err
			}
		}
		return nil
	})
}

// Transcript returns one transcript.
func (l *Ledger) Transcript(ctx context.Context, id string) (t domain.Transcript, err error) {
	err = l.db.NewSelect().Model(&t).Where("id = ?", id).Scan(ctx)
	return t, wrap("transcript "+id, err)
}

// HookedTranscripts returns those that a hook has named since a time.
func (l *Ledger) HookedTranscripts(ctx context.Context, since time.Time) (transcripts []domain.Transcript, err error) {
	err = l.often(ctx, &transcripts, l.db.NewSelect().Model(&transcripts).Where("hooked_at > $1").Order("hooked_at DESC").String(), since)
	return transcripts, wrap("list transcripts", err)
}

// MarkRead records the state that a transcript's file had when it was read to its end.
func (l *Ledger) MarkRead(ctx context.Context, id, stamp string) error {
	return l.write(ctx, "mark transcript read", func(ctx context.Context, tx bun.Tx) error {
		return exec(tx.NewUpdate().Table("transcripts").Set("stamp = ?, read_at = ?", stamp, l.now()).Where("id = ?", id).Exec(ctx))
	})
}
