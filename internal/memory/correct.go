package memory

import (
	"context"
	"errors"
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
	if card.Fields, err = parseFields(values); err != nil {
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
		card.Quotes, card.Cues = append(old.Quotes[:1:1], card.Quotes...), old.Cues
		if card.Fields.ValidFrom == "" {
			card.ValidFrom = s.Ledger.Now()
		}
	}
	filing, err := s.Add(ctx, scope, card)
	if err != nil {
		return filing, err
	}
	return filing, s.dismissDoubts(ctx, old.ID)
}

// dismissDoubts takes out of review the doubts about a card that the user has just corrected.
func (s Service) dismissDoubts(ctx context.Context, id string) error {
	pending, err := s.Ledger.PendingReviews(ctx, "")
	for _, review := range pending {
		if (review.Relation == domain.Wrong || review.Relation == domain.Stale) && review.Cards[0] == id && err == nil {
			_, err = s.Ledger.AnswerReview(ctx, review.ID, domain.ReviewDismissed)
		}
	}
	return err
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
