package briefing

import (
	"context"
	"slices"
	"sync"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

// unrecorded holds the whispers that are sent but not yet in the ledger, whose writer may be busy.
type unrecorded struct {
	mu       sync.Mutex
	whispers []domain.Whisper
}

func (u *unrecorded) hold(whispers []domain.Whisper) (release func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.whispers = append(u.whispers, whispers...)
	return func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.whispers = slices.DeleteFunc(u.whispers, func(held domain.Whisper) bool {
			return slices.ContainsFunc(whispers, func(w domain.Whisper) bool { return w.ID == held.ID })
		})
	}
}

func (u *unrecorded) cardsOf(c domain.Conversation) []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	var ids []string
	for _, w := range u.whispers {
		if w.ConversationID == c.ID && !w.At.Before(c.CompactedAt) {
			ids = append(ids, w.CardID)
		}
	}
	return ids
}

// knowledge returns what the conversation must not be sent again.
func (b *Briefer) knowledge(ctx context.Context, a *Answer) (repo.Knowledge, error) {
	sent := b.unrecorded.cardsOf(a.conversation) // first, since a whisper leaves here only once it is in the ledger
	known, err := b.Ledger.Knowledge(ctx, a.conversation)
	for _, id := range sent {
		known.Cards[id] = true
	}
	return known, err
}
