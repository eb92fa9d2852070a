package memory

import (
	"context"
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
	return strings.Join(append(lines, inline(Quoted(card.Quotes[0], domain.MaxQuoteChars))), "\n  - ")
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
