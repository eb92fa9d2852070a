package domain

import "time"

// Session is what a transcript says about its own conversation.
type Session struct {
	Client    string
	Version   string // of the client
	ID        string // the client's own
	Folder    string // where the conversation started
	Remote    string // of the repository, if the client records it
	Headless  bool
	Compacted time.Time // of the latest compaction read
}

// Chunk is a stretch of a transcript, read and redacted. Chunks may overlap:
// events are known again by id, and a later digest of a turn replaces an earlier one.
type Chunk struct {
	Session Session
	Events  []Event
	Digests []Digest
	// Records counts the complete records read, and Unreadable those of them that were skipped.
	Records, Unreadable int
	// Position is where reading resumes. Only the reader knows its form, and it holds no text.
	Position string
}

// Exchange is a human message beside what it answers.
type Exchange struct {
	PreviousPrompt string
	PreviousAnswer string
	Message        string
}
