package scripted

import (
	"maps"
	"regexp"
	"strings"
)

// Observing matches the first request of an observer's turn.
func Observing() Match { return All(Offers("propose_decision"), InRound(0)) }

// Event returns the id of the first event in the catalogue whose line contains text, or "".
// A line starts with the speaker, so "user: use pnpm" picks the user's event.
func (r Request) Event(text string) string { return find(`\[(e\d+)\]`, r.Prompt(), text) }

// Intent returns the id of the first open intent that contains text, or "".
func (r Request) Intent(text string) string { return find(`intent (i\d+),`, r.Prompt(), text) }

// Card returns the id of the first card shown, in the request or a search result, whose line contains text, or "".
func (r Request) Card(text string) string {
	return find(`card (\S+)`, strings.Join(append(r.Said("user"), r.Said("tool")...), "\n"), text)
}

// find returns the id that opening captures in the first of lines that goes on to contain text.
func find(opening, lines, text string) string {
	for _, line := range regexp.MustCompile(`(?m)^`+opening+` (.*)$`).FindAllStringSubmatch(lines, -1) {
		if strings.Contains(line[2], text) {
			return line[1]
		}
	}
	return ""
}

// Citing returns args with evidence_ids set to the events that contain each text.
func (r Request) Citing(args Args, texts ...string) Args {
	ids := make([]string, len(texts))
	for i, text := range texts {
		ids[i] = r.Event(text)
	}
	cited := Args{"evidence_ids": ids}
	maps.Copy(cited, args)
	return cited
}

// Card is a proposal for the model to make.
type Card struct {
	Bucket string
	// Args holds the title and the bucket's fields.
	Args Args
	// Citing is text in the event that is the evidence.
	Citing string
	// Superseding is text in the title of the card that this one replaces, if any.
	Superseding string
}

// Propose makes the model propose each of cards whenever a batch holds the event that it cites.
// Give all of a batch's cards in one call, since only one rule answers a request.
func (m *Model) Propose(cards ...Card) {
	propose := func(req Request) (reply Reply) {
		for _, card := range cards {
			if req.Event(card.Citing) == "" {
				continue
			}
			args := req.Citing(card.Args, card.Citing)
			if card.Superseding != "" {
				args["supersedes"] = req.Card(card.Superseding)
			}
			reply = reply.And("propose_"+card.Bucket, args)
		}
		return reply
	}
	m.When(All(Observing(), func(req Request) bool { return len(propose(req).Calls) > 0 }), Func(propose))
}
