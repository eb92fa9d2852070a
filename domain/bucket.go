package domain

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Bucket is the kind of knowledge that a card holds.
type Bucket string

// The five buckets.
const (
	Preference    Bucket = "preference"
	WorkflowHabit Bucket = "workflow_habit"
	WorldUpdate   Bucket = "world_update"
	Decision      Bucket = "decision"
	Gotcha        Bucket = "gotcha"
)

// Buckets lists every bucket.
func Buckets() []Bucket {
	return []Bucket{Preference, WorkflowHabit, WorldUpdate, Decision, Gotcha}
}

// BucketRule is what a bucket asks of its cards.
type BucketRule struct {
	Required, Optional []string
	Evidence           []Role
}

// Rule returns what b asks of its cards; an unknown bucket has no rule.
func (b Bucket) Rule() (BucketRule, bool) {
	anyone := []Role{RoleUser, RoleAssistant, RoleTool}
	switch b {
	case Preference:
		return BucketRule{Required: []string{"who"}, Evidence: []Role{RoleUser}}, true
	case WorkflowHabit:
		return BucketRule{Required: []string{"trigger"}, Evidence: []Role{RoleUser}}, true
	case WorldUpdate:
		return BucketRule{
			Required: []string{"source"}, Optional: []string{"replaces", "valid_from"},
			Evidence: []Role{RoleUser, RoleTool},
		}, true
	case Decision:
		return BucketRule{Required: []string{"rationale"}, Evidence: anyone}, true
	case Gotcha:
		return BucketRule{Required: []string{"symptom", "fix"}, Evidence: anyone}, true
	}
	return BucketRule{}, false
}

// Personal reports whether b's cards describe their owner. Only those can become
// global, and they never reach a teammate.
func (b Bucket) Personal() bool {
	return b == Preference || b == WorkflowHabit
}

// ParseBucket reads a bucket's name as people type it, such as "Workflow habit".
func ParseBucket(name string) (Bucket, error) {
	b := Bucket(strings.ReplaceAll(Normalise(name), " ", "_"))
	if _, ok := b.Rule(); !ok {
		return "", Reject(UnknownBucket, "bucket %q is not one of %v", name, Buckets())
	}
	return b, nil
}

// Fields are the bucket-specific parts of a card.
type Fields struct {
	Who       string `json:"who,omitempty"`
	Trigger   string `json:"trigger,omitempty"`
	Source    string `json:"source,omitempty"`
	Replaces  string `json:"replaces,omitempty"`
	ValidFrom string `json:"valid_from,omitempty"`
	Rationale string `json:"rationale,omitempty"`
	Symptom   string `json:"symptom,omitempty"`
	Fix       string `json:"fix,omitempty"`
}

type namedField struct {
	name  string
	value *string
}

func (f *Fields) named() []namedField {
	return []namedField{
		{"who", &f.Who}, {"trigger", &f.Trigger}, {"source", &f.Source}, {"replaces", &f.Replaces},
		{"valid_from", &f.ValidFrom}, {"rationale", &f.Rationale}, {"symptom", &f.Symptom}, {"fix", &f.Fix},
	}
}

// All yields the name and value of each field that is set, in a fixed order.
func (f Fields) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, field := range f.named() {
			if *field.value != "" && !yield(field.name, *field.value) {
				return
			}
		}
	}
}

// Map returns f with change applied to each field that is set.
func (f Fields) Map(change func(string) string) Fields {
	for _, field := range f.named() {
		if *field.value != "" {
			*field.value = change(*field.value)
		}
	}
	return f
}

// ParseFields reads fields by name, as a model or a file gives them. Placeholders count as missing.
func ParseFields(values map[string]string) (Fields, error) {
	var f Fields
	fields := f.named()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key := strings.ToLower(strings.TrimSpace(name))
		i := slices.IndexFunc(fields, func(field namedField) bool { return field.name == key })
		switch {
		case Blank(values[name]):
		case i < 0:
			return Fields{}, Reject(UnknownField, "no bucket has a field %q", name)
		default:
			*fields[i].value = strings.TrimSpace(values[name])
		}
	}
	f.Source = strings.ToLower(f.Source)
	return f, nil
}

// Blank reports whether s is empty or a placeholder such as "n/a".
func Blank(s string) bool {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "", "n/a", "none", "unknown", "tbd", "-":
		return true
	}
	return false
}
