package capture

import (
	"context"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/spool"
)

// A hook is only a hint: it can come before the last record is written, and a cancelled turn may have none.
// So a transcript is watched for a day, closely just after a hook and loosely while the agent works.
const (
	watchFor    = 24 * time.Hour
	closelyFor  = 10 * time.Second
	looseReread = 30 * time.Second
)

// Note makes reading due for the transcripts that hooks have named.
func (s Service) Note(ctx context.Context, notes ...spool.Note) error {
	var transcripts []domain.Transcript
	for _, note := range notes {
		if note.Path != "" && !s.OffLimits(note.Folder) {
			transcripts = append(transcripts, note.Transcript(s.Ledger.Now()))
		}
	}
	err := s.Ledger.NoteTranscripts(ctx, transcripts...)
	if err != nil {
		s.Unwritten.keep(notes)
	}
	return err
}

// DrainSpool moves the hooks' notes into the ledger.
func (s Service) DrainSpool(ctx context.Context) error {
	return s.Spool.Drain(func(notes []spool.Note) error { return s.Note(ctx, append(s.Unwritten.take(), notes...)...) })
}

// Watch makes reading due for every live transcript that has changed without a hook saying so.
func (s Service) Watch(ctx context.Context) error { return s.watch(ctx, watchFor, 0) }

// WatchClosely is Watch for the few that have just had a hook.
func (s Service) WatchClosely(ctx context.Context) error { return s.watch(ctx, closelyFor, 0) }

// WatchLoosely is Watch for those that have not been read for a while.
func (s Service) WatchLoosely(ctx context.Context) error { return s.watch(ctx, watchFor, looseReread) }

func (s Service) watch(ctx context.Context, hookedWithin, unreadFor time.Duration) error {
	now := s.Ledger.Now()
	transcripts, err := s.Ledger.HookedTranscripts(ctx, now.Add(-hookedWithin))
	if err != nil {
		return err
	}
	var jobs []domain.Job
	for _, t := range transcripts {
		if stamp := Stamp(t.Path); stamp != "" && stamp != t.Stamp && now.Sub(t.ReadAt).Abs() >= unreadFor {
			jobs = append(jobs, domain.NewJob(domain.JobRead, t.ID, domain.Self, domain.QueueQuick))
		}
	}
	return s.Ledger.MakeDue(ctx, jobs...)
}
