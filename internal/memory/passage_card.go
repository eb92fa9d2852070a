package memory

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

const maxHeadingChars = 80

// onlyLinks matches the definitions of links, images and badges.
var onlyLinks = domain.LazyRegexp(`^(?:\[[^\]]+\]: *\S+\n?|\[?!\[[^\]]*\]\(\S+\)\s*)+$`)

// standsAlone reports false for a lead-in, and for a pointer to another file or page.
func (p passage) standsAlone(path string) bool {
	pointer := strings.HasPrefix(p.text, "@") && !strings.Contains(p.text, " ") ||
		strings.HasPrefix(p.text, "[") && strings.Contains(p.text, ".md)") && strings.EqualFold(filepath.Base(path), "MEMORY.md")
	oneLine := !strings.Contains(p.text, "\n")
	return !domain.Blank(domain.Fact(p.text)) && !onlyLinks().MatchString(p.text) && (!oneLine || !pointer && p.leadIn() == "")
}

// card reports false for a passage that says nothing by itself.
func (p passage) card(path string) (domain.Card, bool) {
	if !p.standsAlone(path) {
		return domain.Card{}, false
	}
	card := domain.Verbatim(domain.Quote{Role: domain.RoleUser, Text: p.text, File: path, Line: p.line}, false)
	card.Origin = domain.ByImport
	if writtenByClaude(path) {
		card.Bucket, card.Fields = domain.Decision, domain.Fields{Rationale: "noted by Claude Code in " + filepath.Base(path)}
		card.Origin, card.Quotes[0].Role = domain.ByAgent, domain.RoleAssistant
	}
	card.Title = unbolded(card.Title)
	card, restored := p.restore(card)
	switch heading := domain.Clip(domain.OneLine(strings.TrimRight(unbolded(p.heading), ":：*_ ")), maxHeadingChars); {
	case restored, heading == "":
	case p.listed: // under "Don't", an item means the opposite of what it says alone
		if card.Title = heading + ": " + card.Title; len(domain.Cut(card.Title, domain.MaxTitleChars)) < len(card.Title) {
			card.Body = domain.Fact(p.text)
		}
	default:
		card.Cues = []string{heading}
	}
	// The id leaves out the line, so importing an edited file adds only what is new in it.
	card.ID = domain.NewID("c", filepath.Base(path), domain.OneLine(p.text))
	return card, true
}

// bold matches a code span, which stays as it is, or words in bold. A glob such as src/**/*.go is neither, nor is 2**10.
var bold = domain.LazyRegexp("(`[^`]*`)|" + `\B\*\*([^\s*/.](?:[^*]*[^\s*/])?)\*\*\B`)

func unbolded(text string) string { return bold().ReplaceAllString(text, "$1$2") }

// writtenByClaude reports whether path is a note in Claude Code's memory folder, and so not the user's words.
func writtenByClaude(path string) bool {
	instructions := []string{"claude.md", "claude.local.md", "agents.md", "gemini.md"}
	return filepath.Base(filepath.Dir(path)) == "memory" && !slices.Contains(instructions, strings.ToLower(filepath.Base(path)))
}
