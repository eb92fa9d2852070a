package team

import (
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// How soon the laptop asks again while the pool has work of its user's.
const (
	whileAwaited = 100 * time.Millisecond
	whileMoving  = time.Second
	whileResting = time.Minute
	whileWaiting = 30 * time.Second
)

// await ends the job in the state of the user's work in the pool.
func await(backlog []domain.Backlog, hurry bool) error {
	now := time.Now()
	resting := func(jobs domain.Backlog) bool { return jobs.Reason == "" && jobs.DueAt.After(now.Add(whileMoving)) }
	moving := slices.ContainsFunc(backlog, func(jobs domain.Backlog) bool { return jobs.Moving(now) && (hurry || !resting(jobs)) })
	switch {
	case len(backlog) == 0:
		return nil
	case moving && hurry:
		// Whoever waits would cut a snooze short. The longer the line, the less there is to gain by asking.
		time.Sleep(min(whileAwaited*time.Duration(backlog[0].Jobs), whileMoving))
		return &domain.SnoozeError{}
	case moving:
		return &domain.SnoozeError{After: whileMoving}
	case slices.ContainsFunc(backlog, resting):
		return &domain.SnoozeError{After: whileResting}
	}
	return &domain.HoldError{Reason: domain.TeamWaiting, After: whileWaiting}
}
