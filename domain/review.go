package domain

import (
	"fmt"
	"slices"
	"time"
)

// Relation is what a link or a suggestion says of its cards.
type Relation string

// The relations between cards.
const (
	SameAs      Relation = "same_as"
	Supersedes  Relation = "supersedes" // the first card replaces the others
	RelatesTo   Relation = "relates_to"
	Contradicts Relation = "contradicts"
)

// What a suggestion can say of a single card.
const (
	MakeGlobal Relation = "make_global" // it should apply in every project
	Wrong      Relation = "wrong"       // an agent found it untrue
	Stale      Relation = "stale"       // it names a file that is gone
)

// How many cards one link can join.
const (
	MinLinkCards = 2
	MaxLinkCards = 32
)

// Link joins one card to another. The ledger holds it in both directions.
type Link struct {
	CardID   string   `json:"-"`
	OtherID  string   `json:"card"`
	Relation Relation `json:"relation"`
}

// BothWays returns a card's links, each followed by the one that leads back.
func BothWays(cardID string, links []Link) (all []Link) {
	for _, link := range links {
		all = append(all, Link{CardID: cardID, OtherID: link.OtherID, Relation: link.Relation},
			Link{CardID: link.OtherID, OtherID: cardID, Relation: link.Relation})
	}
	return all
}

// ReviewState says whether the user has answered a suggestion.
type ReviewState string

// The states of a review.
const (
	ReviewPending   ReviewState = "pending"
	ReviewAccepted  ReviewState = "accepted"
	ReviewDismissed ReviewState = "dismissed"
)

// Review is a suggestion that waits for the user.
type Review struct {
	ID        string      `json:"id"`
	PersonID  string      `json:"-"`
	ProjectID string      `json:"project"`
	Relation  Relation    `json:"relation"`
	Cards     []string    `json:"cards"`
	Reason    string      `json:"reason,omitempty"`
	State     ReviewState `json:"state"`
	CreatedAt time.Time   `json:"created_at"`
}

// NewReview returns a pending suggestion. Its id is the same however often it is made,
// so one that was dismissed does not come back.
func NewReview(scope Scope, relation Relation, cardIDs []string, reason string) Review {
	return Review{
		ID:       NewID("r", append(slices.Sorted(slices.Values(cardIDs)), string(relation))...),
		PersonID: scope.PersonID, ProjectID: scope.ProjectID,
		Relation: relation, Cards: cardIDs, Reason: reason, State: ReviewPending,
	}
}

// reviewID is strict, since an imported card may have an id such as r_12.
var reviewID = LazyRegexp(`^r_[0-9a-f]{16}$`)

// Retired reports whether a review, rather than a later version, ended c.
func (c Card) Retired() bool { return !c.Active() && reviewID().MatchString(c.SupersededBy) }

// Verdict is what accepting a review changes.
type Verdict struct {
	Cards []Card
	Links []Link
}

// Accept applies r to its cards, given in r's order. The bucket rules bind the reviewer too.
func (r Review) Accept(cards []Card, now time.Time) (Verdict, error) {
	switch r.Relation {
	case MakeGlobal:
		card := cards[0].Everywhere()
		if !card.Active() {
			return Verdict{}, Reject(SupersedeInactiveCard, "%s has since been replaced by %s; dismiss this suggestion", card.ID, card.SupersededBy)
		}
		return Verdict{Cards: []Card{card}}, card.Validate()
	case Wrong, Stale: // the card retires, replaced by this review, and stays in its history
		card := cards[0]
		if card.Active() {
			card.SupersededBy, card.SupersededAt = r.ID, now
		}
		return Verdict{Cards: []Card{card}}, nil
	case SameAs, Supersedes:
		return absorb(cards, r.Relation == SameAs)
	case RelatesTo, Contradicts:
		var links []Link
		for _, a := range cards {
			for _, b := range cards {
				if a.ID != b.ID {
					links = append(links, Link{CardID: a.ID, OtherID: b.ID, Relation: r.Relation})
				}
			}
		}
		return Verdict{Cards: cards, Links: links}, nil
	}
	return Verdict{}, fmt.Errorf("unknown relation %q", r.Relation)
}

// absorb lets the first card replace the others; when they say the same, it gains their quotes.
func absorb(cards []Card, same bool) (Verdict, error) {
	kept := cards[0]
	var replaced []Card
	for _, old := range cards[1:] {
		if err := CheckReplace(old, kept); err != nil {
			return Verdict{}, err
		}
		if same {
			filing, err := kept.Reinforce(old.Quotes)
			if err != nil {
				return Verdict{}, err
			}
			kept = filing.Card
		}
		old, kept = Replace(old, kept)
		replaced = append(replaced, old)
	}
	return Verdict{Cards: append(replaced, kept)}, nil
}
