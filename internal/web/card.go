package web

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/report"
	"github.com/tacit-memory/tacit/repo"
)

type cardView struct {
	memoryView
	memory.Entry
	// Versions are newest first, and Editable the fields of the card's bucket.
	Versions []domain.Card
	Editable []cardField
	Whispers []domain.Whisper
}

type cardField struct {
	Name, Value string
	Required    bool
}

func (s *Site) card() screen {
	return screen{template: "card", section: "memory", title: "Card", load: shows(s.loadCard), actions: map[string]action{
		"correct": s.correctCard,
		"forget":  s.forgetCard,
	}}
}

func (s *Site) loadCard(ctx context.Context, r request) (v cardView, err error) {
	const latestWhispers = 10
	card, err := s.Ledger.Card(ctx, r.ID)
	if err != nil {
		return v, err
	}
	v = cardView{Editable: editable(card)}
	var errs [4]error
	v.memoryView, errs[0] = s.memoryView(ctx)
	v.Entry, errs[1] = s.Memory.Show(ctx, own(card.ProjectID), card.ID)
	v.Versions, errs[2] = s.Memory.History(ctx, own(card.ProjectID), card.ID)
	v.Whispers, errs[3] = s.Ledger.BrowseWhispers(ctx, repo.WhisperFilter{CardID: card.ID}, "", latestWhispers)
	slices.Reverse(v.Versions)
	if root := v.Projects.find(card.ProjectID).Root; root != "" {
		v.Missing = s.projectFiles.Missing(root, card)
	}
	return v, cmp.Or(errs[:]...)
}

func editable(card domain.Card) (fields []cardField) {
	rule, _ := card.Bucket.Rule()
	card.Fields.ValidFrom, card.Fields.Replaces = "", "" // they are about this version, not the next
	values := maps.Collect(card.Fields.All())
	for _, name := range slices.Concat(rule.Required, rule.Optional) {
		fields = append(fields, cardField{name, values[name], slices.Contains(rule.Required, name)})
	}
	return fields
}

func (s *Site) correctCard(ctx context.Context, r request) (outcome, error) {
	card, err := s.Ledger.Card(ctx, r.ID)
	if err != nil {
		return outcome{}, err
	}
	correction := memory.Correction{Title: r.field("title"), Body: r.field("body"), Fields: map[string]string{}}
	for _, field := range editable(card) {
		correction.Fields[field.Name] = r.Typed(field.Name, field.Value)
	}
	filing, err := s.Memory.Correct(ctx, own(card.ProjectID), card.ID, correction)
	return outcome{notice: "Saved as version " + report.Whole(filing.Card.Version) + ".", to: cardPath(filing.Card.ID)}, err
}

func (s *Site) forgetCard(ctx context.Context, r request) (outcome, error) {
	card, err := s.Ledger.Card(ctx, r.ID)
	if err != nil {
		return outcome{}, err
	}
	return s.forget(ctx, own(card.ProjectID), card.ID, "/memory")
}

// forget erases a card or a conversation. Its notice quotes nothing of what is gone.
func (s *Site) forget(ctx context.Context, scope domain.Scope, id, then string) (outcome, error) {
	// What was said a moment ago must be in the ledger to be erased from it.
	if err := s.CatchUp(ctx); err != nil {
		return outcome{}, err
	}
	target, err := s.Memory.Forgettable(ctx, scope, id)
	if err != nil {
		return outcome{}, err
	}
	result, err := target.Forget(context.WithoutCancel(ctx)) // closing the tab must not leave the erasing half done
	return outcome{notice: strings.Join(append([]string{"Forgotten for good."}, result.Remains()...), " "), to: then}, err
}

func cardPath(id string) string { return "/memory/cards/" + url.PathEscape(id) }
