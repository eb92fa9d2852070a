// Package clients lists the coding agents that Tacit knows.
package clients

import (
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/claudecode"
	"github.com/tacit-memory/tacit/internal/agent/codex"
	"github.com/tacit-memory/tacit/internal/agent/gemini"
)

// All returns every client.
func All() []agent.Client {
	return []agent.Client{
		claudecode.Client{},
		codex.Client{},
		gemini.Client{},
	}
}

// Named returns the client of that name.
func Named(name string) (agent.Client, bool) {
	for _, client := range All() {
		if client.Name() == name {
			return client, true
		}
	}
	return nil, false
}

// Recognise returns the client that wrote the file at path, going by its content.
// For any other file, an empty one included, the error is agent.ErrNotTranscript.
func Recognise(path string) (agent.Client, error) {
	return agent.Recognise(path, All())
}
