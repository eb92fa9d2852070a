package domain

import "time"

// Vitals is how things are at one moment, as numbers and fixed labels.
type Vitals struct {
	// HeldSessions counts the conversations that have been held since before a given time.
	HeldSessions   int
	PendingReviews int
	// OldestIntent is when the oldest open intent was read, and LastCapture when the newest captured turn began. Either may be zero.
	OldestIntent, LastCapture time.Time
}

// JobState says what an unsettled job is doing.
type JobState string

// The states of a job.
const (
	JobIsRunning JobState = "running"
	JobIsDue     JobState = "due"     // it only lacks a worker
	JobIsLater   JobState = "later"   // it was put off, as a conversation is while it goes on
	JobIsHeld    JobState = "held"    // it failed, and its next try is still to come
	JobIsWaiting JobState = "waiting" // for the user or for time
)

// JobStates lists every state of a job.
func JobStates() []JobState {
	return []JobState{JobIsRunning, JobIsDue, JobIsLater, JobIsHeld, JobIsWaiting}
}

// Depth counts the jobs of a queue that share a state and a reason.
type Depth struct {
	Queue  Queue
	State  JobState
	Reason Reason
	Jobs   int
	// DueAt is the earliest among them.
	DueAt time.Time
}

// DirectiveCount counts the directives that share a state and the verdict of their proof.
type DirectiveCount struct {
	State      DirectiveState
	Verdict    ProofVerdict
	Directives int
}

// DailyUse is how much of the daily caps is used.
type DailyUse struct{ Tokens, Analyses int }
