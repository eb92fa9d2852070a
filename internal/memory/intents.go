package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// IntentsWithoutCard returns the requests to remember in scope's project that were deferred, or those that were declined, oldest first.
func (s Service) IntentsWithoutCard(ctx context.Context, scope domain.Scope, state domain.IntentState) (intents []domain.Intent, err error) {
	all, err := s.Ledger.IntentsWithoutCard(ctx)
	for _, intent := range slices.Backward(all) {
		if intent.State != state {
			continue
		}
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

func (s Service) intentWithoutCard(ctx context.Context, id string) (domain.Intent, error) {
	intents, err := s.Ledger.IntentsWithoutCard(ctx)
	if i := slices.IndexFunc(intents, func(intent domain.Intent) bool { return intent.ID == id }); i >= 0 {
		return intents[i], nil
	}
	return domain.Intent{}, cmp.Or(err, fmt.Errorf("request to remember %s: %w", id, domain.ErrNotFound))
}

// KeepIntent makes a card of a deferred or declined intent's own words, in the project where they were said.
func (s Service) KeepIntent(ctx context.Context, id string) (domain.Filing, error) {
	intent, err := s.intentWithoutCard(ctx, id)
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

// DismissIntent lets a deferred or declined intent go without a card.
func (s Service) DismissIntent(ctx context.Context, id string) error {
	if _, err := s.intentWithoutCard(ctx, id); err != nil {
		return err
	}
	return s.Ledger.SettleIntent(ctx, id, "")
}
