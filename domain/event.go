package domain

import "time"

// How much text one event keeps: unless a setting says otherwise, and at most.
const (
	DefaultEventChars = 12000
	MaxEventChars     = 48000
)

// Role says whose words an event or quote holds.
type Role string

// Only what a human typed has RoleUser.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// EventKind says what an event was in the conversation.
type EventKind string

// The kinds of event.
const (
	EventText       EventKind = "text"        // typed by the human, or said by the agent
	EventContext    EventKind = "context"     // a paste, plan, summary or subagent prompt: never the human's words
	EventToolCall   EventKind = "tool_call"   // Text holds the arguments
	EventToolResult EventKind = "tool_result" // what a tool returned
	EventToolError  EventKind = "tool_error"  // what a failed tool returned
)

// Event is one text block, tool call or tool result, already redacted.
type Event struct {
	// ID derives from the client's own ids, so a fork or a moved file repeats it.
	ID     string    `json:"id"`
	TurnID string    `json:"turn_id,omitempty"`
	Line   int       `json:"line"`
	Role   Role      `json:"role"`
	Kind   EventKind `json:"kind"`
	Tool   string    `json:"tool,omitempty"`
	Text   string    `json:"text"`
	Branch string    `json:"branch,omitempty"`
	At     time.Time `json:"at"`

	// The ledger sets the rest. Seq numbers a conversation's events and Record the
	// transcript records that they came from, both from 1.
	ConversationID string `json:"conversation_id,omitempty"`
	Seq            int    `json:"seq,omitempty"`
	Record         int    `json:"record,omitempty"`
}

// Quote returns words, a passage of e, as evidence.
func (e Event) Quote(words string) Quote {
	return Quote{Role: e.Role, Text: words, At: e.At, EventID: e.ID, ConversationID: e.ConversationID, Line: e.Line}
}
