package domain

import (
	"slices"
	"strings"
	"time"
)

// Forgetting is what was erased for good.
type Forgetting struct {
	Cards         int `json:"cards"` // versions count one each
	Conversations int `json:"conversations"`
	// StillQuotedBy names the other cards that rest on the very same words.
	StillQuotedBy []string `json:"still_quoted_by,omitempty"`
	// StillHeldBy names the conversations, forks or parents, under which some of the same turns are stored.
	StillHeldBy []string `json:"still_held_by,omitempty"`
}

// Remains tells the user, a sentence each, where the forgotten words still are.
func (f Forgetting) Remains() (sentences []string) {
	if len(f.StillQuotedBy) > 0 {
		sentences = append(sentences, "Other cards rest on the same words, and keep them until you forget them too: "+strings.Join(f.StillQuotedBy, ", "))
	}
	if len(f.StillHeldBy) > 0 {
		sentences = append(sentences, "Its earlier turns are shared with a fork or parent, and stay until you forget that too: "+strings.Join(f.StillHeldBy, ", "))
	}
	return sentences
}

// Shorter words than these are too common to erase wherever they stand; longer ones are known by their start.
const (
	shortestTrace = 12
	longestTrace  = 120
)

// Traces are the phrases, in lower case, by which copies of a card's words are found, as when an agent repeated them.
type Traces []string

// Traces returns those of c.
func (c Card) Traces() Traces {
	phrases := []string{c.Title}
	for _, q := range c.Quotes {
		line, _, _ := strings.Cut(Fact(q.Text), "\n")
		phrases = append(phrases, line)
	}
	var traces Traces
	for _, phrase := range phrases {
		if trace := unescapedLower(strings.TrimRight(Cut(phrase, longestTrace), ".!?…。 ")); len(trace) >= shortestTrace && !slices.Contains(traces, trace) {
			traces = append(traces, trace)
		}
	}
	return traces
}

// unescapedLower drops letter case, and the escapes that text gains in a tool's arguments.
func unescapedLower(text string) string {
	if strings.Contains(text, `\`) {
		text = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\`, "").Replace(text)
	}
	return strings.ToLower(text)
}

// fewTraces is how many are quicker to look for one by one.
const fewTraces = 16

// TraceFinder reports whether a text holds one of some traces.
type TraceFinder func(text string) bool

// Finder returns one whose time hardly depends on the number of traces.
func (ts Traces) Finder() TraceFinder {
	ts = slices.Compact(slices.Sorted(slices.Values(ts)))
	if len(ts) <= fewTraces {
		return func(text string) bool {
			text = unescapedLower(text)
			return slices.ContainsFunc(ts, func(trace string) bool { return strings.Contains(text, trace) })
		}
	}
	byStart := map[string]Traces{}
	for _, trace := range ts {
		byStart[trace[:shortestTrace]] = append(byStart[trace[:shortestTrace]], trace)
	}
	return func(text string) bool {
		for text = unescapedLower(text); len(text) >= shortestTrace; text = text[1:] {
			for _, trace := range byStart[text[:shortestTrace]] {
				if strings.HasPrefix(text, trace) {
					return true
				}
			}
		}
		return false
	}
}

// Cut returns text without the lines that hold a trace.
func (f TraceFinder) Cut(text string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), f), "")
}

// Apart returns c without the sentences that it quotes only because they stood in one message
// with a forgotten card's. It reports false if c rests on those very sentences, and so keeps them.
func (c Card) Apart(forgotten Card) (Card, bool) {
	mine, theirs, apart := c.vocabulary(), forgotten.vocabulary(), true
	c.Quotes = slices.Clone(c.Quotes)
	for i, q := range c.Quotes {
		j := slices.IndexFunc(forgotten.Quotes, func(f Quote) bool { return f.EventID == q.EventID })
		if j < 0 || q.EventID == "" {
			continue
		}
		// A quote stays one unbroken passage: of those that are left, the one that says most of c.
		var best, run string
		for _, sentence := range sentencePattern().FindAllString(q.Text, -1) {
			quoted := strings.Contains(forgotten.Quotes[j].Text, strings.TrimSpace(sentence))
			if run += sentence; quoted && theirs.shared(sentence) >= mine.shared(sentence) {
				run = ""
			} else if mine.shared(run) >= mine.shared(best) {
				best = run
			}
		}
		if best = strings.TrimSpace(best); best == "" {
			apart = false
		} else {
			c.Quotes[i].Text = best
		}
	}
	return c, apart
}

// Unsaid returns the versions of one fact as they would be had a conversation never happened:
// those that are left, and those that rested on it alone.
func Unsaid(versions []Card, conversationID string) (kept, gone []Card) {
	for _, c := range versions {
		quotes := slices.DeleteFunc(slices.Clone(c.Quotes), func(q Quote) bool { return q.ConversationID == conversationID })
		if len(quotes) == 0 {
			gone = append(gone, c)
			continue
		}
		c.Quotes, c.Reinforced = quotes, min(c.Reinforced, len(quotes)-1)
		kept = append(kept, c)
	}
	before, after := map[string]string{}, map[string]string{}
	for _, g := range gone {
		before[g.ID], after[g.ID] = g.Supersedes, g.SupersededBy
	}
	for i := range kept {
		c := &kept[i]
		c.Supersedes, c.SupersededBy = past(before, c.Supersedes), past(after, c.SupersededBy)
		if c.Active() {
			c.SupersededAt = time.Time{}
		}
	}
	return kept, gone
}

// past follows id through the versions that have gone, to the first that has not.
func past(next map[string]string, id string) string {
	for range len(next) { // an imported file may hold a ring
		further, gone := next[id]
		if !gone {
			break
		}
		id = further
	}
	return id
}
