package domain

import (
	"errors"
	"strconv"
	"time"
)

// ErrCursorMoved means that another attempt has settled the batch.
var ErrCursorMoved = errors.New("the batch cursor has moved")

// BatchState is how the latest attempt at a batch ended.
type BatchState string

// The states of a batch.
const (
	BatchSettled BatchState = "settled" // the observer read it
	BatchEmpty   BatchState = "empty"   // it held nothing worth a call
	BatchRefused BatchState = "refused" // one record whose content the provider refused, skipped
	BatchHeld    BatchState = "held"    // it is retried, for a Reason
	BatchWaiting BatchState = "waiting" // it waits for the user or for time, for a Reason
	BatchSplit   BatchState = "split"   // its halves are read instead
	// BatchUploaded is a laptop's batch that the team's pool reads.
	BatchUploaded BatchState = "uploaded"
)

// Releases reports whether the cursor moves past a batch in state s.
func (s BatchState) Releases() bool {
	return s == BatchSettled || s == BatchEmpty || s == BatchRefused
}

// Batch is a run of one conversation's records that the observer reads in one go.
type Batch struct {
	ID             string     `json:"id"`
	ConversationID string     `json:"conversation_id"`
	FirstRecord    int        `json:"first_record"`
	LastRecord     int        `json:"last_record"`
	State          BatchState `json:"state"`
	Reason         Reason     `json:"reason,omitempty"`
	SettledAt      time.Time  `json:"settled_at,omitzero"`
}

// NextBatch returns the batch at c's cursor, of up to limit records. Inside a batch that was
// split it takes at most half of that one, however many records have come since.
func NextBatch(c Conversation, limit int, earlier []Batch) Batch {
	first, last := c.Observed+1, min(c.Observed+limit, c.Records)
	for _, b := range earlier {
		if b.State == BatchSplit && b.LastRecord >= first {
			last = min(last, b.LastRecord, c.Observed+b.Records()-b.Records()/2)
		}
	}
	return Batch{ID: NewID("b", c.ID, strconv.Itoa(first), strconv.Itoa(last)), ConversationID: c.ID, FirstRecord: first, LastRecord: last}
}

// Records counts the records that b covers.
func (b Batch) Records() int { return b.LastRecord - b.FirstRecord + 1 }

// Attempt is one try at a batch.
type Attempt struct {
	ID       string     `json:"id"`
	BatchID  string     `json:"batch_id"`
	PersonID string     `json:"-"`
	State    BatchState `json:"state"`
	Reason   Reason     `json:"reason,omitempty"`
	// Rounds counts the model's replies, and BadCalls the tool calls that went back to it as wrong.
	Rounds   int `json:"rounds"`
	BadCalls int `json:"bad_calls"`
	// Looped says that the model was still calling tools when its rounds ran out.
	Looped    bool          `json:"looped"`
	StartedAt time.Time     `json:"started_at"`
	Duration  time.Duration `json:"duration_ns"`
}

// Hold returns a as left unsettled for reason.
func (a Attempt) Hold(reason Reason) Attempt {
	a.State, a.Reason = BatchHeld, reason
	if reason.Waits() {
		a.State = BatchWaiting
	}
	return a
}

// Outlast applies the end of an attempt to the intents that it left open. A completed turn counts
// against each, and holds the batch until they have had patience turns; then they are deferred.
func (a Attempt) Outlast(open []Intent, patience int) (Attempt, []Intent) {
	if !a.State.Releases() {
		return a, nil
	}
	completed := a.State == BatchSettled
	left := make([]Intent, len(open))
	for i, intent := range open {
		if intent.Turns++; completed && intent.Turns < patience {
			a = a.Hold(IntentBlocking)
		} else {
			intent.State = IntentDeferred
		}
		left[i] = intent
	}
	return a, left
}

// Proposal is the record of one proposed card or reinforcement.
type Proposal struct {
	ID       string `json:"id"`
	BatchID  string `json:"batch_id"`
	PersonID string `json:"-"`
	// Bucket is empty where the proposal had none that is known.
	Bucket    Bucket    `json:"bucket,omitempty"`
	Outcome   Outcome   `json:"outcome"`
	Code      Code      `json:"code,omitempty"`
	CardID    string    `json:"card_id,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}
