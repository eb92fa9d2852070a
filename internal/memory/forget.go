package memory

import (
	"context"
	"errors"
	"fmt"

	"github.com/tacit-memory/tacit/domain"
)

// Forgettable is a card, a conversation or a project that the user has named.
type Forgettable struct {
	// What describes it for the question that comes first.
	What string
	// Forget erases it for good.
	Forget func(context.Context) (domain.Forgetting, error)
}

// Forgettable finds what an id stands for: a card that scope can see, a conversation by
// Tacit's id or the client's, or a project.
func (s Service) Forgettable(ctx context.Context, scope domain.Scope, id string) (Forgettable, error) {
	bind := func(forget func(context.Context, string) (domain.Forgetting, error), id, what string) Forgettable {
		return Forgettable{what, func(ctx context.Context) (domain.Forgetting, error) { return forget(ctx, id) }}
	}
	if card, err := s.Card(ctx, scope, id); !errors.Is(err, domain.ErrNotFound) {
		return bind(s.Ledger.ForgetCard, id, fmt.Sprintf("the card “%s”, its versions and the words it quoted", card.Title)), err
	}
	if c, err := s.Ledger.ConversationNamed(ctx, id); !errors.Is(err, domain.ErrNotFound) {
		what := fmt.Sprintf("the conversation of %s in %s, and the cards that rest on it", day(c.StartedAt), c.Folder)
		return bind(s.Ledger.ForgetConversation, c.ID, what), err
	}
	if project, err := s.Ledger.Project(ctx, id); !errors.Is(err, domain.ErrNotFound) {
		return bind(s.Ledger.ForgetProject, id, "every card, conversation and directive of the project "+project.Name), err
	}
	return Forgettable{}, fmt.Errorf("%s: %w among this project's cards, the conversations and the projects", id, domain.ErrNotFound)
}
