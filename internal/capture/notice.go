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

// Watch makes reading due for live transcripts that have changed without a hook saying so.
// With hurry, it does so however recently they were read.
func (s Service) Watch(ctx context.Context, hurry bool) error {
	now := s.Ledger.Now()
	transcripts, err := s.Ledger.HookedTranscripts(ctx, now.Add(-watchFor))
	if err != nil {
		return err
	}
	var jobs []domain.Job
	for _, t := range transcripts {
		if !hurry && now.Sub(t.HookedAt) > closelyFor && now.Sub(t.ReadAt) < looseReread {
			continue
		}
		if stamp := Stamp(t.Path); stamp != "" && stamp != t.Stamp {
			jobs = append(jobs, domain.NewJob(domain.JobRead, t.ID, domain.Self, domain.QueueQuick))
		}
	}
	return s.Ledger.MakeDue(ctx, jobs...)
}
