package domain

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Outcome is what became of a proposed card.
type Outcome string

// The outcomes of a proposal.
const (
	Accepted   Outcome = "accepted"
	Duplicate  Outcome = "duplicate"
	Reinforced Outcome = "reinforced"
	Superseded Outcome = "superseded"
	Rejected   Outcome = "rejected"
	Retryable  Outcome = "retryable"
)

// Outcomes lists every outcome of a proposal.
func Outcomes() []Outcome {
	return []Outcome{Accepted, Duplicate, Reinforced, Superseded, Rejected, Retryable}
}

// Filing is the result of writing to the ledger: the outcome, and the card that now holds the fact.
type Filing struct {
	Outcome Outcome `json:"outcome"`
	Card    Card    `json:"card"`
}

// Recorded returns c as a first version that Tacit learned at now. A day in its fields is one of now's zone.
func (c Card) Recorded(now time.Time) Card {
	c.Title = Clip(OneLine(c.Title), MaxTitleChars)
	c.Version, c.RecordedAt = 1, now.UTC()
	if c.ValidFrom.IsZero() {
		stated, _ := time.ParseInLocation(time.DateOnly, c.Fields.ValidFrom, now.Location())
		c.ValidFrom = cmp.Or(Midnight(stated).UTC(), c.Since())
	}
	return c
}

// Scope is the view that c was written in.
func (c Card) Scope() Scope { return Scope{PersonID: c.PersonID, ProjectID: c.ProjectID} }

// Topic is equal for any two cards that could be twins.
func (c Card) Topic() string { return NewID("t", string(c.Bucket), Normalise(c.Title)) }

// Twin reports whether c says what other says. It errs toward no: two cards with one
// title are twins only if they rest on the same event, or one merely adds words to the other.
func (c Card) Twin(other Card) bool {
	if c.Topic() != other.Topic() {
		return false
	}
	if slices.ContainsFunc(c.Quotes, func(q Quote) bool { return q.EventID != "" && other.quotes(q) }) {
		return true
	}
	mine, theirs := c.details(), other.details()
	onlyMine, onlyTheirs := without(mine, theirs), without(theirs, mine)
	return (len(onlyMine) == 0 || len(onlyTheirs) == 0) && !slices.ContainsFunc(append(onlyMine, onlyTheirs...), negates)
}

func (c Card) details() []string {
	text := []string{c.Title, c.Body}
	for _, value := range c.Fields.All() {
		text = append(text, value)
	}
	return exactWords(strings.Join(text, " "))
}

// exactWords drops only the punctuation of sentences, and keeps the case of flags: -18, 1.5, *.log and -F mean what they say.
func exactWords(text string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.IsPunct(r) && r != '’'
	}) {
		word = strings.TrimRight(strings.TrimLeft(word, "(\"'`"), ".,;:!?)\"'`")
		if !strings.HasPrefix(word, "-") {
			word = strings.ToLower(word)
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

func without(words, others []string) []string {
	drop := make(map[string]bool, len(others))
	for _, word := range others {
		drop[word] = true
	}
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return drop[word] })
}

func negates(word string) bool {
	return slices.Contains([]string{"no", "not", "cannot", "never", "without", "except"}, word) ||
		strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t") || strings.ContainsAny(word, "不别没")
}

func (c Card) quotes(q Quote) bool {
	return slices.ContainsFunc(c.Quotes, func(have Quote) bool {
		return have.EventID == q.EventID && (q.EventID != "" || have.Text == q.Text)
	})
}

// Reinforce adds the quotes that c lacks. With none to add the outcome is Duplicate.
// Its error is a *RejectionError.
func (c Card) Reinforce(quotes []Quote) (Filing, error) {
	if !c.Active() {
		return Filing{}, Reject(ReinforceInactiveCard, "%s was replaced by %s", c.ID, c.SupersededBy)
	}
	if err := c.Bucket.Admits(quotes); err != nil {
		return Filing{}, err
	}
	fresh := slices.DeleteFunc(slices.Clone(quotes), c.quotes)
	if len(fresh) == 0 {
		return Filing{Duplicate, c}, nil
	}
	if c.Global { // the rest of a message belongs to the project that it was said in
		for i, q := range fresh {
			fresh[i].Text, _ = c.gist(q.Text)
		}
	}
	c.Quotes = slices.Concat(c.Quotes, fresh)
	c.Reinforced++
	return Filing{Reinforced, c}, nil
}

// SaidBefore reports whether c, which has just been recorded, is older news than other, as history that is read late may be.
func (c Card) SaidBefore(other Card) bool {
	return c.lastSaid(c.RecordedAt).Before(other.lastSaid(c.RecordedAt))
}

// Splice puts late among the earlier versions of head, by when each was said, and returns it and the versions that change.
func Splice(versions []Card, head, late Card) (Card, []Card) {
	before := func(c Card) (Card, bool) {
		i := slices.IndexFunc(versions, func(v Card) bool { return v.ID == c.Supersedes && v.Version < c.Version })
		if i < 0 {
			return Card{}, false
		}
		return versions[i], true
	}
	later := []Card{head}
	earlier, found := before(head)
	for ; found && late.SaidBefore(earlier); earlier, found = before(earlier) {
		later = append(later, earlier)
	}
	next := &later[len(later)-1]
	late.Supersedes, late.Version, next.Supersedes = next.Supersedes, next.Version, late.ID
	late = late.replacedBy(*next)
	for i := range later {
		later[i].Version++
	}
	if found {
		later = append(later, earlier.replacedBy(late))
	}
	return late, later
}

// CheckReplace applies the rules that bind whoever replaces old by next. Its error is a *RejectionError.
func CheckReplace(old, next Card) error {
	switch {
	case !old.Active():
		return Reject(SupersedeInactiveCard, "%s was already replaced by %s", old.ID, old.SupersededBy)
	case !next.Active():
		return Reject(SupersedeInactiveCard, "%s was already replaced by %s", next.ID, next.SupersededBy)
	case old.Bucket != next.Bucket:
		return Reject(SupersedeOtherBucket, "%s is a %s, so a %s cannot replace it", old.ID, old.Bucket, next.Bucket)
	}
	return nil
}

// Replace makes next the version after old, whichever was said first.
func Replace(old, next Card) (Card, Card) {
	next.Supersedes, next.Version = old.ID, max(next.Version, old.Version+1)
	if old.Global {
		next = next.Everywhere()
	}
	return old.replacedBy(next), next
}

func (c Card) replacedBy(next Card) Card {
	c.SupersededBy, c.SupersededAt = next.ID, latest(c.Since(), next.Since())
	return c
}

// lastSaid is the latest time at which anyone stated c. A time after now came from a wrong
// clock or a mistyped date, and would keep the card from being replaced until then.
func (c Card) lastSaid(now time.Time) (said time.Time) {
	for _, q := range c.Quotes {
		if !q.At.After(now) {
			said = latest(said, q.At)
		}
	}
	if said.IsZero() && !c.RecordedAt.After(now) {
		return c.RecordedAt
	}
	return said
}
