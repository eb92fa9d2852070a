package domain

import (
	"maps"
	"slices"
	"time"
)

// What a card keeps.
const (
	MaxTitleChars = 200
	MaxQuoteChars = 600 // of an event; a card that is typed or imported keeps its words whole
	MaxTypedChars = 12000
)

// Origin says who wrote a card.
type Origin string

// The writers of cards.
const (
	ByObserver Origin = "observer"
	ByUser     Origin = "user"
	ByAgent    Origin = "agent"
	ByImport   Origin = "import"
)

// Quote is the exact words that a card rests on.
type Quote struct {
	Role Role      `json:"role"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
	// Author names the teammate quoted; it is empty for the ledger's own user.
	Author         string `json:"author,omitempty"`
	EventID        string `json:"event_id,omitempty"`
	ConversationID string `json:"conversation_id,omitempty"`
	File           string `json:"file,omitempty"` // for words imported from a document
	Line           int    `json:"line,omitempty"`
}

// Card is one version of one fact.
type Card struct {
	ID     string `json:"id"`
	Bucket Bucket `json:"bucket"`
	Title  string `json:"title"`
	Body   string `json:"body,omitempty"`
	Fields Fields `json:"fields"`
	// Cues are other ways a prompt might ask for this card. They are searched, never shown.
	Cues   []string `json:"cues,omitempty"`
	Quotes []Quote  `json:"quotes"`

	PersonID   string `json:"-"`
	ProjectID  string `json:"project,omitempty"`
	Global     bool   `json:"global"`
	Branch     string `json:"branch,omitempty"`
	Origin     Origin `json:"origin"`
	Reinforced int    `json:"reinforced"`

	Version      int    `json:"version"`
	Supersedes   string `json:"supersedes,omitempty"`
	SupersededBy string `json:"superseded_by,omitempty"`
	// ValidFrom is when the fact became true in the world, RecordedAt when Tacit learned it.
	ValidFrom    time.Time `json:"valid_from"`
	RecordedAt   time.Time `json:"recorded_at"`
	SupersededAt time.Time `json:"superseded_at,omitzero"`
}

// Active reports whether no later version has replaced c.
func (c Card) Active() bool { return c.SupersededBy == "" }

// Since is when c began to stand: once it was both true and known. History that is
// read late counts as known from the day it was said.
func (c Card) Since() time.Time {
	known := c.RecordedAt
	if len(c.Quotes) > 0 && !c.Quotes[0].At.IsZero() && c.Quotes[0].At.Before(known) {
		known = c.Quotes[0].At
	}
	return latest(known, c.ValidFrom)
}

// StoodAt reports whether c was the current version at t.
func (c Card) StoodAt(t time.Time) bool {
	return !c.Since().After(t) && (c.Active() || c.SupersededAt.After(t))
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Scope is the view that one person has from inside one project.
type Scope struct {
	PersonID  string
	ProjectID string
}

// Sees reports whether c may be shown in s.
func (s Scope) Sees(c Card) bool {
	if c.Bucket.Personal() && c.PersonID != s.PersonID {
		return false
	}
	return c.Global || c.ProjectID == s.ProjectID
}

// Validate enforces the bucket's rule. Every card passes it before it is stored, whoever wrote it.
// Its error is a *RejectionError.
func (c Card) Validate() error {
	rule, ok := c.Bucket.Rule()
	switch {
	case !ok:
		return Reject(UnknownBucket, "bucket %q is not one of %v", c.Bucket, Buckets())
	case Blank(c.Title):
		return Reject(MissingTitle, "a card needs a title")
	case c.Global && !c.Bucket.Personal():
		return Reject(BadFieldValue, "only a preference or workflow_habit can be global")
	}
	if err := c.validateFields(rule); err != nil {
		return err
	}
	return c.Bucket.Admits(c.Quotes)
}

func (c Card) validateFields(rule BucketRule) error {
	for name := range c.Fields.All() {
		if !slices.Contains(rule.Required, name) && !slices.Contains(rule.Optional, name) {
			return Reject(UnknownField, "a %s has no field %q", c.Bucket, name)
		}
	}
	set := maps.Collect(c.Fields.All())
	for _, name := range rule.Required {
		if Blank(set[name]) {
			return Reject(MissingField, "a %s needs the field %q", c.Bucket, name)
		}
	}
	if source := Role(c.Fields.Source); source != "" && source != RoleUser && source != RoleTool {
		return Reject(BadFieldValue, `source is "user" or "tool", not %q`, source)
	}
	if from, _ := time.Parse(time.DateOnly, c.Fields.ValidFrom); c.Fields.ValidFrom != "" && !Datable(from) {
		return Reject(BadFieldValue, "valid_from is a date such as 2026-11-03, not %q", c.Fields.ValidFrom)
	}
	return nil
}

// Admits checks that quotes can serve as evidence in b. Its error is a *RejectionError.
func (b Bucket) Admits(quotes []Quote) error {
	if len(quotes) == 0 {
		return Reject(NoEvidence, "a card needs at least one quote")
	}
	rule, _ := b.Rule()
	for _, q := range quotes {
		if OneLine(q.Text) == "" {
			return Reject(NoEvidence, "a quote cannot be empty")
		}
		if !slices.Contains(rule.Evidence, q.Role) {
			return Reject(EvidenceRoleNotAllowed, "a %s takes evidence from %v only, not %s", b, rule.Evidence, q.Role)
		}
	}
	return nil
}

// CardIDs returns the id of each card.
func CardIDs(cards []Card) []string {
	ids := make([]string, len(cards))
	for i, card := range cards {
		ids[i] = card.ID
	}
	return ids
}
