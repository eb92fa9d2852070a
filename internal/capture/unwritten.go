package capture

import (
	"maps"
	"slices"
	"sync"

	"github.com/tacit-memory/tacit/internal/spool"
)

// Unwritten keeps in memory the notes that the ledger could not take. On a full disk
// the spool cannot take them either, and a conversation may end before there is room again.
type Unwritten struct {
	mu     sync.Mutex
	byPath map[string]spool.Note
}

// Any reports whether a note is waiting for the ledger.
func (u *Unwritten) Any() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return len(u.byPath) > 0
}

func (u *Unwritten) keep(notes []spool.Note) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byPath == nil {
		u.byPath = map[string]spool.Note{}
	}
	for _, note := range notes {
		u.byPath[note.Path] = note
	}
}

func (u *Unwritten) take() []spool.Note {
	u.mu.Lock()
	defer u.mu.Unlock()
	defer clear(u.byPath)
	return slices.Collect(maps.Values(u.byPath))
}
