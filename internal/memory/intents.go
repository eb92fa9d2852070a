package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// DeferredIntents returns the requests to remember in scope's project that the model never answered, oldest first.
func (s Service) DeferredIntents(ctx context.Context, scope domain.Scope) (intents []domain.Intent, err error) {
	deferred, err := s.Ledger.Intents(ctx, domain.IntentDeferred)
	for _, intent := range deferred {
		conversation, err := s.Ledger.Conversation(ctx, intent.ConversationID)
		if err != nil {
			return nil, err
		}
		if conversation.Scope() == scope {
			intents = append(intents, intent)
		}
	}
	return intents, err
}

func (s Service) deferredIntent(ctx context.Context, id string) (domain.Intent, error) {
	deferred, err := s.Ledger.Intents(ctx, domain.IntentDeferred)
	if i := slices.IndexFunc(deferred, func(intent domain.Intent) bool { return intent.ID == id }); i >= 0 {
		return deferred[i], nil
	}
	return domain.Intent{}, cmp.Or(err, fmt.Errorf("deferred intent %s: %w", id, domain.ErrNotFound))
}

// KeepIntent makes a card of a deferred intent's own words, in the project where they were said.
func (s Service) KeepIntent(ctx context.Context, id string) (domain.Filing, error) {
	intent, err := s.deferredIntent(ctx, id)
	if err != nil {
		return domain.Filing{}, err
	}
	conversation, err := s.Ledger.Conversation(ctx, intent.ConversationID)
	if err != nil {
		return domain.Filing{}, err
	}
	quote := domain.Quote{Role: domain.RoleUser, Text: intent.Text, At: intent.CreatedAt, EventID: intent.EventID, ConversationID: intent.ConversationID}
	card := domain.Verbatim(quote, false)
	if card.Branch, err = s.Ledger.IntentBranch(ctx, intent); err != nil {
		return domain.Filing{}, err
	}
	filing, err := s.Add(ctx, conversation.Scope(), card)
	if err != nil {
		return filing, err
	}
	return filing, s.Ledger.SettleIntent(ctx, id, filing.Card.ID)
}

// DismissIntent lets a deferred intent go without a card.
func (s Service) DismissIntent(ctx context.Context, id string) error {
	if _, err := s.deferredIntent(ctx, id); err != nil {
		return err
	}
	return s.Ledger.SettleIntent(ctx, id, "")
}
