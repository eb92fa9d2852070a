package domain

import "time"

// Person is someone whose work the ledger holds.
type Person struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Timezone is an IANA name. Empty means this machine's.
	Timezone string `json:"timezone"`
}

// Project is a repository, or a folder outside any.
type Project struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Root is the folder it was last seen in.
	Root   string `json:"root,omitempty"`
	Remote string `json:"remote,omitempty"`
}

// Workspace is where a conversation started, the same in every clone and worktree.
type Workspace struct {
	ProjectID string `json:"project"`
	// Path is below the project's root, with forward slashes, and empty at the root.
	Path string `json:"path"`
}

// Conversation is one session of a coding agent.
type Conversation struct {
	ID       string `json:"id"`
	PersonID string `json:"-"`
	Client   string `json:"client"`
	Session  string `json:"session"` // the client's own id
	Workspace
	Folder string `json:"folder"`
	// History marks a conversation known only from `tacit ingest`: it is outside the budgets and goes last.
	History bool `json:"history"`
	// LiveSince is set when Tacit first met the conversation as it was resumed: earlier turns are history.
	LiveSince time.Time `json:"-"`

	// How many events, records and turns the ledger has numbered.
	Events  int `json:"events"`
	Records int `json:"records"`
	Turns   int `json:"turns"`
	// Observed is the batch cursor: records up to this number have settled.
	Observed int `json:"observed"`

	StartedAt   time.Time `json:"started_at"`
	UpdatedAt   time.Time `json:"updated_at"`
	OpenedAt    time.Time `json:"-"` // when the opening text was last delivered
	CompactedAt time.Time `json:"-"`
}

// ConversationID names a client's session in the ledger.
func ConversationID(client, session string) string { return NewID("s", client, session) }

// Scope is the view that the conversation has of the cards.
func (c Conversation) Scope() Scope { return Scope{PersonID: c.PersonID, ProjectID: c.ProjectID} }

// Updated returns c with what a later sight of it adds. Where it started never changes.
func (c Conversation) Updated(seen Conversation) Conversation {
	c.History = c.History && seen.History
	c.Turns = max(c.Turns, seen.Turns) // a team hears only of the turns since a project was shared
	c.LiveSince = latest(c.LiveSince, seen.LiveSince)
	c.OpenedAt = latest(c.OpenedAt, seen.OpenedAt)
	c.CompactedAt = latest(c.CompactedAt, seen.CompactedAt)
	return c
}

// Queue is where the conversation's model work waits.
func (c Conversation) Queue() Queue {
	if c.History {
		return QueueHistory
	}
	return QueueLive
}

// Turn is a digest in its place in the ledger.
type Turn struct {
	Digest
	PersonID       string `json:"-"`
	ConversationID string `json:"conversation_id"`
	Number         int    `json:"number"` // from 1 within the conversation
	// Live says that a hook, not an import of history, brought the turn.
	Live bool `json:"live"`
	// Examined is cleared whenever the turn changes, until steering has looked at it.
	Examined bool `json:"-"`
	// Erased says that the text is gone for good, through age or forgetting.
	Erased bool `json:"erased,omitempty"`
}

// Transcript is a file that Tacit reads, and how far it has got.
type Transcript struct {
	ID     string
	Client string
	Path   string
	// Session and Folder come from a hook, and outrank what the file says of itself.
	Session string
	Folder  string
	// HookedAt is zero for a file that only `tacit ingest` has named.
	HookedAt time.Time

	ConversationID      string
	Position            string
	Records, Unreadable int
	// Stamp is the file's size and time as of the last complete read.
	Stamp  string
	ReadAt time.Time
}

// TranscriptID names a transcript file in the ledger, the spool and the queue.
func TranscriptID(path string) string { return NewID("f", path) }
