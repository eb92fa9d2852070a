package web

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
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

// measure is one of the trend's three figures. First and Latest are empty until there are enough turns to compare.
type measure struct {
	Name, First, Latest string
	// Change is "better", "worse" or "same".
	Change string
	Plot   *plot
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
	return screen{template: "overview", section: "overview", title: "Overview", load: s.loadOverview, actions: map[string]action{
		"pause":  pausing("Paused. What happens until you resume is never read.", s.Ledger.Pause),
		"resume": pausing("Resumed.", func(ctx context.Context, projectID string) error { return s.Ledger.Resume(ctx, projectID) }),
		"retry": func(ctx context.Context, _ request) (outcome, error) {
			return outcome{notice: "All pending work is started."}, errors.Join(s.Wake(ctx), s.Ledger.Hurry(ctx, domain.Self))
		},
	}}
}

func (s *Site) loadOverview(ctx context.Context, _ request) (any, error) {
	v := overviewView{Model: s.ModelName(), Now: s.Ledger.Now()}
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
		return nil, err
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

func measured(name string, trend domain.Trend, of func(domain.Tally) float64, format func(float64) string) measure {
	const weeks = 52
	var readings []reading
	for _, week := range trend.Weeks[max(0, len(trend.Weeks)-weeks):] {
		readings = append(readings, reading{x: float64(week.Start.Unix()), y: of(week.Tally), when: week.Start.Format("2 Jan 2006")})
	}
	m := measure{Name: name, Plot: newPlot(name+", week by week", readings, format)}
	if !trend.Ready() {
		return m
	}
	m.First, m.Latest, m.Change = format(of(trend.First)), format(of(trend.Latest)), "worse"
	if m.First == m.Latest {
		m.Change = "same"
	} else if of(trend.Latest) < of(trend.First) {
		m.Change = "better"
	}
	return m
}

// compact writes a large number as in "12.5k".
func compact(n float64) string {
	return strings.ReplaceAll(humanize.SIWithDigits(math.Round(n), 1, ""), " ", "")
}

// checkRow is a health check in plain words.
type checkRow struct {
	metrics.Check
	Label, Reading string
}

// Checks returns the health checks in plain words.
func (v overviewView) Checks() []checkRow {
	rows := make([]checkRow, len(v.Health.Checks))
	for i, c := range v.Health.Checks {
		label, reading := c.Name, fmt.Sprintf("%.0f", c.Value)
		switch c.Name {
		case "batch_retryable_share_24h":
			label, reading = "Batches retried, last 24 h", domain.Percent(c.Value)
		case "proposal_rejected_share_24h":
			label, reading = "Proposals rejected, last 24 h", domain.Percent(c.Value)
		case "observer_turn_p90_s_24h":
			label, reading = "Observer time, 90th percentile", reading+" s"
		case "held_sessions":
			label = "Conversations held over an hour"
		case "unresolved_intent_age_h":
			label, reading = "Oldest unanswered “remember that”", reading+" h"
		case "pending_reviews":
			label = "Suggestions to review"
		}
		rows[i] = checkRow{c, label, reading}
	}
	return rows
}

// PausedEverywhere reports whether all capture is paused.
func (v overviewView) PausedEverywhere() bool {
	return slices.ContainsFunc(v.Pauses, func(p domain.Pause) bool { return p.Subject == "" })
}

// Working reports whether some work is running or about to, so that the screen will soon be out of date.
func (v overviewView) Working() bool {
	return slices.ContainsFunc(v.Backlog, func(jobs domain.Backlog) bool { return jobs.DueAt.Before(v.Now.Add(time.Minute)) })
}
