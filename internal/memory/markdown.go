package memory

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// Markdown returns the current cards that scope can see, as a section for a CLAUDE.md or AGENTS.md.
func (s Service) Markdown(ctx context.Context, scope domain.Scope) (string, error) {
	items := map[domain.Bucket][]string{}
	for cards, err := range s.Ledger.ProjectCards(ctx, scope.ProjectID) {
		if err != nil {
			return "", err
		}
		for _, card := range cards {
			if card.Active() && scope.Sees(card) {
				items[card.Bucket] = append(items[card.Bucket], markdownItem(card))
			}
		}
	}
	headings := map[domain.Bucket]string{
		domain.Preference: "Preferences", domain.WorkflowHabit: "Habits", domain.WorldUpdate: "Facts",
		domain.Decision: "Decisions", domain.Gotcha: "Gotchas",
	}
	parts := []string{"# Project memory"}
	for _, bucket := range domain.Buckets() {
		if len(items[bucket]) > 0 {
			parts = append(parts, "## "+headings[bucket], strings.Join(items[bucket], "\n"))
		}
	}
	return strings.Join(parts, "\n\n"), nil
}

func markdownItem(card domain.Card) string {
	lines := []string{"- **" + inline(card.Title) + "** (" + day(card.ValidFrom) + ")"}
	if card.Body != "" {
		lines = append(lines, inline(card.Body))
	}
	for name, value := range card.Fields.All() {
		if name != "who" && name != "source" {
			lines = append(lines, name+": "+inline(value))
		}
	}
	quote := card.Quotes[0]
	if quote.File != "" { // the section is for a file that others read, who have no such folder
		quote.File = filepath.Base(quote.File)
	}
	return strings.Join(append(lines, inline(Quoted(quote, domain.MaxQuoteChars))), "\n  - ")
}

// withoutOwnItems leaves out what Markdown wrote of scope's own cards, which would come back as twins in the user's name.
func (s Service) withoutOwnItems(ctx context.Context, scope domain.Scope, cards []domain.Card) ([]domain.Card, error) {
	fromDocument := func(c domain.Card) bool { return c.Quotes[0].File != "" }
	if !slices.ContainsFunc(cards, fromDocument) {
		return cards, nil
	}
	own := map[string]bool{}
	for stored, err := range s.Ledger.ProjectCards(ctx, scope.ProjectID) {
		if err != nil {
			return nil, err
		}
		for _, card := range stored {
			own[domain.OneLine(markdownItem(card))] = true
		}
	}
	return slices.DeleteFunc(cards, func(c domain.Card) bool { return fromDocument(c) && own["- "+domain.OneLine(c.Quotes[0].Text)] }), nil
}

// inline keeps a card's text on its line, and from acting as HTML or as Claude Code's @path import.
// Code spans are literal already.
func inline(text string) string {
	parts := strings.Split(domain.OneLine(text), "`")
	for i := range parts {
		if inCode := i%2 == 1 && i < len(parts)-1; !inCode {
			parts[i] = strings.NewReplacer("<", `\<`, "@", `\@`, "](", `]\(`).Replace(parts[i])
		}
	}
	return strings.Join(parts, "`")
}
