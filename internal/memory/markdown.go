package memory

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	parts := []string{"# Project memory"}
	for _, bucket := range domain.Buckets() {
		if len(items[bucket]) > 0 {
			parts = append(parts, "## "+headings()[bucket], strings.Join(items[bucket], "\n"))
		}
	}
	return strings.Join(parts, "\n\n"), nil
}

func headings() map[domain.Bucket]string {
	return map[domain.Bucket]string{
		domain.Preference: "Preferences", domain.WorkflowHabit: "Habits", domain.WorldUpdate: "Facts",
		domain.Decision: "Decisions", domain.Gotcha: "Gotchas",
	}
}

func markdownItem(card domain.Card) string {
	lines := []string{"- **" + inline(card.Title) + "** (" + day(card.ValidFrom) + ")"}
	if card.Body != "" {
		lines = append(lines, inline(card.Body))
	}
	for name, value := range card.Fields.All() {
		if !unwritten(name) {
			lines = append(lines, name+": "+inline(value))
		}
	}
	quote := card.Quotes[0]
	if quote.File != "" { // the section is for a file that others read, who have no such folder
		quote.File = filepath.Base(quote.File)
		if item := exportedItem().FindStringSubmatch(asExported(quote.Text)); item != nil {
			quote.Text = unescaped(item[4]) // the rest of it is this card again
		}
	}
	return strings.Join(append(lines, inline(Quoted(quote, domain.MaxQuoteChars))), "\n  - ")
}

// exportedItem matches what markdownItem writes: the title and its day, any body and fields, and a quote.
var exportedItem = domain.LazyRegexp(`\A\*\*(.+)\*\* \((\d{4}-\d\d-\d\d)\)((?:\n +- .*)*)\n +- \[.+?\] “(.*)”\z`)

// subItem matches the start of an item within an item, however a formatter has spelled and spaced it.
var subItem = domain.LazyRegexp(`\s*\n\s*[-*+][ \t]+`)

// asExported undoes what a formatter did to the lines of an item.
func asExported(text string) string { return subItem().ReplaceAllString(text, "\n  - ") }

// restore gives card what p says, if Markdown wrote p. Its quote stays that of the file, for which the user vouches.
func (p passage) restore(card domain.Card) (domain.Card, bool) {
	item := exportedItem().FindStringSubmatch(asExported(p.text))
	if item == nil {
		return card, false
	}
	restored := domain.Card{Title: unescaped(item[1]), Quotes: card.Quotes, Origin: card.Origin}
	for bucket, heading := range headings() {
		if heading == p.heading {
			restored.Bucket = bucket
		}
	}
	rule, _ := restored.Bucket.Rule()
	values := map[string]string{}
	for _, name := range rule.Required {
		if unwritten(name) {
			values[name] = string(domain.RoleUser)
		}
	}
	for line := range strings.Lines(strings.TrimSpace(item[3])) {
		line = unescaped(strings.TrimPrefix(strings.TrimSpace(line), "- "))
		if name, value, _ := strings.Cut(line, ": "); slices.Contains(slices.Concat(rule.Required, rule.Optional), name) {
			values[name] = value
		} else {
			restored.Body = strings.TrimSpace(restored.Body + "\n" + line)
		}
	}
	restored.Fields, _ = domain.ParseFields(values) // the names are the bucket's own
	if from, _ := time.ParseInLocation(time.DateOnly, item[2], time.Local); domain.Datable(from) {
		restored.ValidFrom = domain.Midnight(from).UTC()
	}
	if restored.Validate() != nil {
		return card, false
	}
	return restored, true
}

// unwritten reports whether a field says too little to be worth a line.
func unwritten(field string) bool { return field == "who" || field == "source" }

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
	return slices.DeleteFunc(cards, func(c domain.Card) bool {
		return fromDocument(c) && own["- "+domain.OneLine(asExported(c.Quotes[0].Text))]
	}), nil
}

// inline keeps a card's text on its line, and from acting as HTML or as Claude Code's @path import.
func inline(text string) string {
	return outsideCode(domain.OneLine(text), strings.NewReplacer("<", `\<`, "@", `\@`, "](", `]\(`).Replace)
}

// unescaped undoes inline.
func unescaped(text string) string {
	return outsideCode(text, strings.NewReplacer(`\<`, "<", `\@`, "@", `]\(`, "](").Replace)
}

// outsideCode changes all of text but its code spans, which are literal.
func outsideCode(text string, change func(string) string) string {
	parts := strings.Split(text, "`")
	for i := range parts {
		if inCode := i%2 == 1 && i < len(parts)-1; !inCode {
			parts[i] = change(parts[i])
		}
	}
	return strings.Join(parts, "`")
}
