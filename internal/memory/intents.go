package memory

import (
	"context"
	"fmt"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// KeepIntent makes a card of a deferred intent's own words, in the project where they were said.
func (s Service) KeepIntent(ctx context.Context, id string) (domain.Filing, error) {
	deferred, err := s.Ledger.Intents(ctx, domain.IntentDeferred)
	if err != nil {
		return domain.Filing{}, err
	}
	i := slices.IndexFunc(deferred, func(intent domain.Intent) bool { return intent.ID == id })
	if i < 0 {
		return domain.Filing{}, fmt.Errorf("deferred intent %s: %w", id, domain.ErrNotFound)
	}
	intent := deferred[i]
	conversation, err := s.Ledger.Conversation(ctx, intent.ConversationID)
	if err != nil {
		return domain.Filing{}, err
	}
	quote := domain.Quote{Role: domain.RoleUser, Text: intent.Text, At: intent.CreatedAt, EventID: intent.EventID, ConversationID: intent.ConversationID}
	filing, err := s.Add(ctx, conversation.Scope(), domain.Verbatim(quote, false))
	if err != nil {
		return filing, err
	}
	return filing, s.Ledger.SettleIntent(ctx, id, filing.Card.ID)
}

// DismissIntent lets a deferred intent go without a card.
func (s Service) DismissIntent(ctx context.Context, id string) error {
	return s.Ledger.SettleIntent(ctx, id, "")
}
