package domain

import (
	"errors"
	"time"
)

// JobKind names a kind of work, and the task type that rings for it.
type JobKind string

// The kinds of work. None is a prefix of another, because asynq routes by prefix.
const (
	JobRead    JobKind = "read_transcript" // subject: a transcript
	JobObserve JobKind = "ingest_batch"    // subject: a conversation
	JobAnalyze JobKind = "analyze_turn"    // subject: a turn
	JobDistill JobKind = "distill"         // subject: a person
	JobLearn   JobKind = "learn"           // subject: a person
	JobImprove JobKind = "improve"         // subject: a rewrite
	JobGrade   JobKind = "grade_trial"     // subject: a person
	JobSync    JobKind = "team_sync"       // subject: a laptop's user
)

// Queue is a class of work that is served before the classes after it.
type Queue string

// The queues.
const (
	QueueQuick   Queue = "quick" // live work that calls no model
	QueueLive    Queue = "live"
	QueueHistory Queue = "history"
)

// Queues lists the queues, most urgent first.
func Queues() []Queue { return []Queue{QueueQuick, QueueLive, QueueHistory} }

// JobKey identifies a job. It is all that a task carries.
type JobKey struct {
	Kind    JobKind `json:"kind"`
	Subject string  `json:"subject"`
}

// Job is work that is due. It stays in the ledger until the work has settled.
type Job struct {
	JobKey
	PersonID string
	Queue    Queue
	DueAt    time.Time
	// Hurry says that the user is waiting, so the handler should put nothing off.
	Hurry bool
	// Again is set when more work arrives while the job runs.
	Again bool

	// Ticket changes with each claim, so a worker that outlived its lease cannot end the job.
	Ticket      int64
	LeasedUntil time.Time
	RungAt      time.Time

	// Reason is why the last run did not settle, and HeldSince when runs began to end that way.
	Reason    Reason
	HeldSince time.Time
	Attempts  int
}

// NewJob returns work that is due now.
func NewJob(kind JobKind, subject, personID string, queue Queue) Job {
	return Job{JobKey: JobKey{Kind: kind, Subject: subject}, PersonID: personID, Queue: queue}
}

// SnoozeError is a handler's way to say that its job is not done and should run again after a while,
// or sooner if more work arrives. It is no failure. With no delay, the job goes to the back of its queue.
type SnoozeError struct{ After time.Duration }

func (e *SnoozeError) Error() string { return "snoozed for " + e.After.String() }

// Delay is how long to leave a job that has been held for r the given number of times running.
func (r Reason) Delay(attempts int) time.Duration {
	backoff := func(limit time.Duration) time.Duration {
		return min(time.Second<<min(max(attempts-1, 0), 20), limit)
	}
	switch r {
	case TurnFailed:
		return backoff(15 * time.Minute)
	case AttemptRetryable, TeamUnreachable:
		return backoff(30 * time.Second)
	case IntentBlocking: // the usual three turns follow each other at once
		return TurnFailed.Delay(attempts - 2)
	case NoModel:
		return 24 * time.Hour // configuring a model wakes the work
	default:
		return time.Hour
	}
}

// After returns the job as a run that ended with err leaves it, and whether the work has settled.
// An error that names no reason counts as a storage failure.
func (j Job) After(err error, now time.Time) (Job, bool) {
	j.LeasedUntil, j.RungAt, j.DueAt = time.Time{}, time.Time{}, now
	snooze, snoozed := errors.AsType[*SnoozeError](err)
	if err == nil || snoozed {
		j.Reason, j.HeldSince, j.Attempts = "", time.Time{}, 0
		if snoozed && !j.Again {
			j.DueAt = now.Add(snooze.After)
		}
		return j, !snoozed && !j.Again
	}
	hold, ok := errors.AsType[*HoldError](err)
	if !ok {
		hold = &HoldError{Reason: AttemptRetryable}
	}
	if j.Reason == "" || j.Reason.Waits() != hold.Reason.Waits() {
		j.HeldSince, j.Attempts = now, 0
	}
	j.Reason = hold.Reason
	j.Attempts++
	delay := max(hold.After, j.Reason.Delay(j.Attempts))
	if j.Reason.Waits() && hold.After > 0 {
		delay = hold.After
	}
	if j.Reason == TeamWaiting && j.Again { // what the pool waits for is no reason to keep news from it
		delay = 0
	}
	j.DueAt = now.Add(delay)
	return j, false
}
