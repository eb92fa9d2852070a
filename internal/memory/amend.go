package memory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// Correction is a card as the user says it should be. Fields that it leaves out keep their values.
type Correction struct {
	Title, Body string
	Fields      map[string]string
}

// Correct replaces a card with a new version, which quotes what the user wrote.
func (s Service) Correct(ctx context.Context, scope domain.Scope, id string, correction Correction) (domain.Filing, error) {
	old, err := s.Card(ctx, scope, id)
	if err != nil {
		return domain.Filing{}, err
	}
	old.Fields.ValidFrom, old.Fields.Replaces = "", "" // they were about the old version
	values := maps.Collect(old.Fields.All())
	maps.Copy(values, correction.Fields)
	card := domain.Card{
		Bucket: old.Bucket, Title: correction.Title, Body: correction.Body,
		Global: old.Global, Branch: old.Branch, Origin: domain.ByUser, Supersedes: old.ID,
	}
	if card.Fields, err = domain.ParseFields(values); err != nil {
		return domain.Filing{}, err
	}
	if card.Fields.Source != "" {
		card.Fields.Source = string(domain.RoleUser)
	}
	written := changedText(old, card)
	if written == "" {
		return domain.Filing{}, errors.New("the correction adds no words of its own")
	}
	card.Quotes = []domain.Quote{{Role: domain.RoleUser, Text: written}}
	if domain.OneLine(card.Title) == old.Title { // the words that it rests on still hold
		card.Quotes, card.ValidFrom = append(old.Quotes[:1:1], card.Quotes...), s.Ledger.Now()
	}
	return s.Add(ctx, scope, card)
}

// changedText is what the user wrote in going from one version to the next. What they left alone is not their words.
func changedText(old, next domain.Card) string {
	var lines []string
	add := func(label, before, after string) {
		if after = strings.TrimSpace(after); after != "" && domain.OneLine(after) != domain.OneLine(before) {
			lines = append(lines, label+after)
		}
	}
	add("", old.Title, next.Title)
	add("", old.Body, next.Body)
	before := maps.Collect(old.Fields.All())
	for name, value := range next.Fields.All() {
		if name != "source" {
			add(name+": ", before[name], value)
		}
	}
	return strings.Join(lines, "\n")
}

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
