package domain

import "time"

// Lane is the way by which a card reaches the agent.
type Lane string

// The four lanes.
const (
	LaneFast     Lane = "fast"     // it matches the prompt
	LaneQueued   Lane = "queued"   // the observer chose it
	LaneFailure  Lane = "failure"  // its symptom matches a tool's error
	LaneStanding Lane = "standing" // a preference or habit, at the start
)

// Lanes lists every lane.
func Lanes() []Lane { return []Lane{LaneFast, LaneQueued, LaneFailure, LaneStanding} }

// Whisper records that a card was handed to a conversation, or is queued for it.
type Whisper struct {
	ID             string `json:"id"`
	ConversationID string `json:"conversation_id"`
	CardID         string `json:"card_id"`
	Lane           Lane   `json:"lane"`
	// Words are those of the prompt or error that matched.
	Words []string `json:"words,omitempty"`
	// Quotes are the places in Card.Quotes of those the observer chose.
	Quotes    []int     `json:"quotes,omitempty"`
	Delivered bool      `json:"delivered"`
	At        time.Time `json:"at"`
}
