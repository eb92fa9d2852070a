// Package agent is what the coding agents have in common: reading a transcript into events and
// digests, the hook protocol, and registering Tacit in a settings file. Each client's own formats
// are in a package below it.
package agent

import "github.com/tacit-memory/tacit/internal/home"

// Client is one coding agent.
type Client interface {
	// Name is the value of a hook's --client flag.
	Name() string
	// Recognises reports whether a file that holds this record is one of the client's transcripts.
	Recognises(record []byte) bool
	// Folders lists where the client keeps transcripts. They may not exist, and hold other files too.
	Folders(env home.Env) []string
	// NewParser returns a parser for one pass over the transcript at path.
	NewParser(path string) Parser
	// ParseHook reads what the client wrote to a hook's standard input.
	ParseHook(payload []byte) (Hook, error)
	// OpensOnPrompt reports whether a conversation's opening text must go with a prompt,
	// because the client mishandles the reply to session-start.
	OpensOnPrompt() bool
	// Setup says how Tacit is registered with the client.
	Setup(env home.Env) Setup
}

// Parser translates a client's records into calls on a Fold.
type Parser interface {
	// Parse returns an error, having changed nothing, for a record that it cannot read.
	Parse(record []byte, fold *Fold) error
	// Carrying reports whether the parser holds something that would outlast a new prompt.
	// Reading resumes, with a new parser, only at a record before which it held nothing.
	Carrying() bool
}
