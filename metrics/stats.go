package metrics

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// MaxDays is the limit on the span of Stats: ten years.
const MaxDays = 3660

// Figures are a span's activity, with the sums and shares that follow from it.
type Figures struct {
	// Day is the local date, or empty for several days together.
	Day string `json:"day,omitempty"`
	// Batches counts the tries in which the observer took its turn, and RetryableShare is the part that was held.
	Batches        int          `json:"batches"`
	RetryableShare float64      `json:"retryable_share"`
	RejectedShare  float64      `json:"rejected_share"`
	Observer       ObserverTime `json:"observer"`
	// Spend is for all purposes together.
	domain.Spend
	domain.Activity
}

// ObserverTime is how long the observer's turns took, in seconds.
type ObserverTime struct {
	Total float64 `json:"total_s"`
	P50   float64 `json:"p50_s"`
	P90   float64 `json:"p90_s"`
}

// Stats are the figures of the latest days.
type Stats struct {
	Budget Budget  `json:"budget"`
	Total  Figures `json:"total"`
	// Days has every day, oldest first and today last.
	Days []Figures `json:"days"`
}

// Stats rolls up a number of local days, ending with today.
func (m Monitor) Stats(ctx context.Context, days int) (s Stats, err error) {
	if days < 1 || days > MaxDays {
		return s, fmt.Errorf("the number of days must be from 1 to %d, not %d", MaxDays, days)
	}
	now, total := m.Now(), domain.NewActivity()
	bounds := make([]time.Time, days+1)
	for i, at := days-1, now; i >= 0; i-- {
		bounds[i], bounds[i+1] = domain.LocalDay(at, now.Location())
		at = bounds[i].Add(-time.Second)
	}
	activities, err := m.Ledger.Activity(ctx, bounds...)
	if err != nil {
		return s, err
	}
	for i, activity := range activities {
		total.Add(activity)
		day := summarise(activity)
		day.Day = bounds[i].Format(time.DateOnly)
		s.Days = append(s.Days, day)
	}
	s.Total = summarise(total)
	s.Budget, err = m.Budget(ctx)
	return s, err
}

func summarise(a domain.Activity) Figures {
	f := Figures{Activity: a}
	for _, state := range domain.TriedStates() {
		f.Batches += a.Attempts[state]
	}
	f.RetryableShare = share(a.Attempts[domain.BatchHeld], f.Batches)
	f.RejectedShare = share(a.Proposals[domain.Rejected], a.Proposals.Total())
	for _, spend := range a.ByPurpose {
		f.Spend = f.Plus(spend)
	}
	times := slices.Sorted(slices.Values(a.ObserverTimes))
	f.Observer = ObserverTime{P50: percentile(times, 50), P90: percentile(times, 90)}
	for _, took := range times {
		f.Observer.Total += took.Seconds()
	}
	return f
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// percentile is by nearest rank, so it is always a time that was measured.
func percentile(sorted []time.Duration, percent int) (seconds float64) {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[(len(sorted)*percent+99)/100-1].Seconds()
}
