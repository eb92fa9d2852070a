package daemon

import (
	"context"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

const (
	firstLook   = 10 * time.Millisecond
	slowestLook = time.Second
	// slowestStart bounds how long work that has come due meanwhile goes unhurried.
	slowestStart = 100 * time.Millisecond
)

// Start has the daemon begin the work that a command has made due.
func (c Client) Start(ctx context.Context) error { return c.call(ctx, "Hurry", None{}, &None{}) }

// Settle starts all pending work now, and returns what is left once everything has settled or is waiting.
// progress, if given, sees the backlog as it shrinks.
func (c Client) Settle(ctx context.Context, ledger *repo.Ledger, progress func([]domain.Backlog)) ([]domain.Backlog, error) {
	if err := c.call(ctx, "Wake", None{}, &None{}); err != nil {
		return nil, err
	}
	var started time.Time
	for began := time.Now(); ; {
		if time.Since(started) >= min(time.Since(began)/3, slowestStart) {
			if err := c.Start(ctx); err != nil {
				return nil, err
			}
			started = time.Now()
		}
		looked := time.Now()
		backlog, err := ledger.Backlog(ctx)
		if err != nil {
			return nil, err
		}
		if progress != nil {
			progress(backlog)
		}
		if !slices.ContainsFunc(backlog, func(jobs domain.Backlog) bool { return jobs.Moving(time.Now()) }) {
			return backlog, c.call(ctx, "Sweep", None{}, &None{})
		}
		// The end is seen within a fiftieth of the whole wait, unless the backlog is so long that looking is work too.
		time.Sleep(min(max(firstLook, time.Since(began)/50, 10*time.Since(looked)), slowestLook))
	}
}

// CatchUp returns once the transcripts that hooks have named are read to their present ends.
func (c Client) CatchUp(ctx context.Context, ledger *repo.Ledger) error {
	if err := c.call(ctx, "Watch", None{}, &None{}); err != nil {
		return err
	}
	for {
		backlog, err := ledger.Backlog(ctx)
		if err != nil || !slices.ContainsFunc(backlog, func(jobs domain.Backlog) bool {
			return jobs.Kind == domain.JobRead && jobs.Queue == domain.QueueQuick && jobs.Reason == ""
		}) {
			return err
		}
		time.Sleep(firstLook)
		if err := c.call(ctx, "Ring", None{}, &None{}); err != nil {
			return err
		}
	}
}
