package domain

import (
	"slices"
	"strings"
)

// typed marks the ids made up for words that came from no conversation. With them every
// quote in the team's ledger says whose it is, and can be forgotten with all else of theirs.
const typed = "#"

// Offered returns a laptop's card as s offers it to the team, resting on s's own words alone.
// A copy of a teammate's words is no evidence, so a stale one can bring nothing back.
func (s Scope) Offered(c Card) Card {
	c.PersonID, c.ProjectID = s.PersonID, s.ProjectID
	c.Quotes = c.Own().Quotes
	for i, q := range c.Quotes {
		if q.EventID == "" || q.ConversationID == "" {
			q.EventID, q.ConversationID = typed+NewID("q", q.Text), typed
		}
		q.EventID, q.ConversationID = s.Qualify(q.EventID), s.Qualify(q.ConversationID)
		c.Quotes[i] = q
	}
	return c
}

// Own returns a laptop's card without the quotes of teammates.
func (c Card) Own() Card {
	c.Quotes = slices.DeleteFunc(slices.Clone(c.Quotes), func(q Quote) bool { return q.Author != "" })
	return c
}

// Vouched returns c with every quote as the user's own, for a card that they bring from elsewhere.
func (c Card) Vouched() Card {
	c.Quotes = slices.Clone(c.Quotes)
	for i := range c.Quotes {
		c.Quotes[i].Author = ""
	}
	return c
}

// Typed reports whether a quote in the team's ledger came from no conversation.
func (q Quote) Typed() bool { return strings.HasSuffix(q.ConversationID, "/"+typed) }

// Copy returns one of the team's cards as a member's laptop gets it. A teammate's
// quote gains their name and loses all that points into their conversations.
func (s Scope) Copy(c Card, names map[string]string) SharedCard {
	c.Quotes = slices.Clone(c.Quotes)
	for i, q := range c.Quotes {
		speaker, conversationID := Unqualify(q.ConversationID)
		_, eventID := Unqualify(q.EventID)
		switch {
		case speaker != s.PersonID:
			q = Quote{Role: q.Role, Text: q.Text, At: q.At, Author: names[speaker]}
		case q.Typed():
			q.EventID, q.ConversationID = "", ""
		default:
			q.EventID, q.ConversationID = eventID, conversationID
		}
		c.Quotes[i] = q
	}
	return SharedCard{Card: c, ByTeammate: c.PersonID != s.PersonID}
}

// Private reports whether c stays on its laptop even in a shared project: the user
// wrote it for all their projects, and only happened to stand in this one.
func (c Card) Private() bool { return c.Global && c.Origin != ByObserver }

// Fold makes said, which a member wrote while apart from the team, more evidence on its twin.
// It stays as a version of the twin, so its id still leads to the fact.
func Fold(said, twin Card) (Card, Card) {
	if filing, err := twin.Reinforce(said.Quotes); err == nil {
		twin = filing.Card
	}
	return said.replacedBy(twin), twin
}

// Contest is the review that stands in for a replacement that its author may not make alone.
func Contest(scope Scope, old, next Card) Review {
	return NewReview(scope, Supersedes, []string{next.ID, old.ID}, "")
}

// WellFormed reports whether a review that a laptop sent is one that Tacit could have made.
func (r Review) WellFormed() bool {
	different := len(slices.Compact(slices.Sorted(slices.Values(r.Cards))))
	if slices.Contains([]Relation{MakeGlobal, Wrong, Stale}, r.Relation) {
		return len(r.Cards) == 1
	}
	return different == len(r.Cards) && different >= MinLinkCards && different <= MaxLinkCards &&
		slices.Contains([]Relation{SameAs, Supersedes, RelatesTo, Contradicts}, r.Relation)
}
