package web

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/metrics"
	"github.com/tacit-memory/tacit/repo"
)

type overviewView struct {
	Totals   repo.Totals
	Inbox    repo.Inbox
	Model    string
	Trend    domain.Trend
	Measures []measure
	Today    metrics.Stats
	Health   metrics.Health
	Backlog  []domain.Backlog
	Pauses   []domain.Pause
	Projects projects
	Now      time.Time
}

func (s *Site) overview() screen {
	pausing := func(notice string, change func(ctx context.Context, projectID string) error) action {
		return func(ctx context.Context, r request) (outcome, error) {
			// Each line belongs to the side of the change that it was written on.
			if err := s.CatchUp(ctx); err != nil {
				return outcome{}, err
			}
			return outcome{notice: notice}, change(ctx, r.field("id"))
		}
	}
	return screen{template: "overview", section: "overview", title: "Overview", load: shows(s.loadOverview), actions: map[string]action{
		"pause":  pausing("Paused. What happens until you resume is never read.", s.Ledger.Pause),
		"resume": pausing("Resumed.", func(ctx context.Context, projectID string) error { return s.Ledger.Resume(ctx, projectID) }),
		"retry": func(ctx context.Context, _ request) (outcome, error) {
			return outcome{notice: "All pending work is started."}, errors.Join(s.Wake(ctx), s.Ledger.Hurry(ctx, domain.Self))
		},
	}}
}

func (s *Site) loadOverview(ctx context.Context, _ request) (v overviewView, err error) {
	v = overviewView{Model: s.ModelName(), Now: s.Ledger.Now()}
	var reads errgroup.Group // side by side, since three of them add up a year or a day
	reads.Go(func() (err error) { v.Totals, err = s.Ledger.Totals(ctx); return err })
	reads.Go(func() (err error) { v.Inbox, err = s.Ledger.Inbox(ctx); return err })
	reads.Go(func() (err error) { v.Trend, err = s.Steering.Trend(ctx, domain.Self); return err })
	reads.Go(func() (err error) { v.Today, err = s.Monitor().Stats(ctx, 1); return err })
	reads.Go(func() (err error) { v.Health, err = s.Monitor().Health(ctx); return err })
	reads.Go(func() (err error) { v.Backlog, err = s.Ledger.Backlog(ctx); return err })
	reads.Go(func() (err error) { v.Pauses, err = s.Ledger.OpenPauses(ctx); return err })
	reads.Go(func() (err error) { v.Projects, err = s.Ledger.Projects(ctx); return err })
	if err := reads.Wait(); err != nil {
		return v, err
	}
	if len(v.Trend.Weeks) > 0 {
		v.Measures = []measure{
			measured("Turns you corrected", v.Trend, domain.Tally.CorrectionRate, domain.Percent),
			measured("Messy turns", v.Trend, domain.Tally.MessyRate, domain.Percent),
			measured("Tokens per turn", v.Trend, domain.Tally.TokensPerTurn, compact),
		}
		if v.Trend.MarksDiffer {
			v.Measures[0].Change = ""
		}
	}
	return v, nil
}

// PausedEverywhere reports whether all capture is paused.
func (v overviewView) PausedEverywhere() bool {
	return slices.ContainsFunc(v.Pauses, func(p domain.Pause) bool { return p.Subject == "" })
}

// Working reports whether some work is running or about to, so that the screen will soon be out of date.
func (v overviewView) Working() bool {
	return slices.ContainsFunc(v.Backlog, func(jobs domain.Backlog) bool { return jobs.DueAt.Before(v.Now.Add(time.Minute)) })
}
