package domain

import (
	"slices"
	"strings"
	"time"
)

// DirectiveDraft is one directive as the model returned it.
type DirectiveDraft struct {
	Text, ID string
	// Tag names a workspace as the model was shown it.
	Tag string
	// EvidenceTags are the tags of the evidence that the model says it rests on.
	EvidenceTags []string
}

// Distillation is a model's answer, with what it was shown.
type Distillation struct {
	Drafts []DirectiveDraft
	// Tags maps the tag of each workspace that had evidence to the workspace's id.
	Tags map[string]string
	// Typed is text that the user typed, which vouches for the URLs and commands in it.
	Typed   []string
	Reports []ReportRef
	RunID   string
}

// DropReason says why a draft did not become a directive.
type DropReason string

// The reasons for dropping a draft.
const (
	DropEmpty         DropReason = "empty"
	DropAsksUser      DropReason = "asks_user"
	DropUnknownTag    DropReason = "unknown_workspace"
	DropMixedEvidence DropReason = "evidence_from_elsewhere"
	DropNamesPath     DropReason = "global_names_path"
	DropAvoided       DropReason = "retired_or_removed"
	DropNoRoom        DropReason = "no_room"
)

// Dropped is a draft that did not become a directive, with the workspace that it named.
type Dropped struct {
	Reason DropReason
	Tag    string
}

// Distill applies a model's answer, and returns the drafts that it dropped.
// The answer replaces the distilled directives of the global scope and of each workspace that
// it names. Those switched off stay, or they would come back switched on. An answer with
// nothing usable changes nothing.
func (p *Playbook) Distill(answer Distillation, now time.Time) []Dropped {
	var dropped []Dropped
	var kept []sifted
	for _, draft := range answer.Drafts {
		s, reason := p.sift(draft, answer)
		if reason == "" && len(kept) == p.Rules.MaxDistilled {
			reason = DropNoRoom
		}
		if reason != "" {
			dropped = append(dropped, Dropped{reason, draft.Tag})
			if s.known == nil {
				continue
			}
			s.text = s.known.Text // a bad rewording costs the directive nothing
		}
		if (s.known == nil || !s.known.Typed) && !slices.ContainsFunc(kept, s.repeats) {
			kept = append(kept, s)
		}
	}
	if len(kept) == 0 {
		return dropped
	}
	p.drop(p.where(func(d *Directive) bool { return replaced(d, kept) }))
	for _, s := range kept {
		if !p.take(s, answer, now) {
			dropped = append(dropped, Dropped{Reason: DropNoRoom})
		}
	}
	return dropped
}

// sifted is a draft that has been cut to length and placed.
type sifted struct {
	text, workspaceID string
	known             *Directive // that it returns, if it is not new
}

func (s sifted) repeats(other sifted) bool {
	return s.known != nil && s.known == other.known ||
		s.workspaceID == other.workspaceID && Normalise(s.text) == Normalise(other.text)
}

func (p *Playbook) sift(draft DirectiveDraft, answer Distillation) (sifted, DropReason) {
	s := sifted{text: Shorten(draft.Text, p.Rules.MaxWords, p.Rules.MaxChars)}
	workspaceID, tagged := answer.Tags[draft.Tag]
	s.workspaceID, s.known = workspaceID, p.recognise(draft, s.text, workspaceID)
	if s.known != nil {
		if s.known.Ended() {
			return sifted{}, DropAvoided
		}
		s.workspaceID = s.known.WorkspaceID // only the user moves a directive
		if s.known.Typed || Normalise(s.text) == Normalise(s.known.Text) {
			s.text = s.known.Text
			return s, ""
		}
	}
	switch {
	case s.text == "":
		return s, DropEmpty
	case s.known == nil && draft.Tag != "" && !tagged:
		return s, DropUnknownTag
	case s.known == nil && tagged && slices.ContainsFunc(draft.EvidenceTags, func(tag string) bool { return tag != draft.Tag }):
		return s, DropMixedEvidence
	case asksUser(s.text):
		return s, DropAsksUser
	case s.workspaceID == "" && namesPath(s.text) && unvouched(s.text, answer.Typed) == "":
		// One that waits for the user anyway is left for them to judge.
		return s, DropNamesPath
	case slices.ContainsFunc(p.Avoided(), func(d *Directive) bool {
		return Normalise(s.text) == Normalise(d.Text) || s.known == nil && overlap(s.text, d.Text) >= p.Rules.Overlap
	}):
		return s, DropAvoided
	}
	return s, ""
}

// recognise finds the directive that a draft returns, by its id or else by its text.
func (p *Playbook) recognise(draft DirectiveDraft, text, workspaceID string) *Directive {
	same := func(d *Directive) bool {
		known := Normalise(d.Text)
		return !d.Ended() && (known == Normalise(text) || known == Normalise(draft.Text))
	}
	for _, matches := range []func(*Directive) bool{
		func(d *Directive) bool { return d.ID == strings.TrimSpace(draft.ID) },
		func(d *Directive) bool { return d.WorkspaceID == workspaceID && same(d) },
		// A new workspace may learn what another already knows.
		func(d *Directive) bool { return (workspaceID == "" || d.WorkspaceID == "") && same(d) },
	} {
		if i := slices.IndexFunc(p.Directives, matches); i >= 0 {
			return p.Directives[i]
		}
	}
	return nil
}

func replaced(d *Directive, kept []sifted) bool {
	named := d.WorkspaceID == "" || slices.ContainsFunc(kept, func(s sifted) bool { return s.workspaceID == d.WorkspaceID })
	returned := slices.ContainsFunc(kept, func(s sifted) bool { return s.known == d })
	return named && !returned && !d.Typed && !d.Off && !d.Ended()
}

// take writes one sifted draft, unless its scope has no room.
func (p *Playbook) take(s sifted, answer Distillation, now time.Time) bool {
	d := s.known
	switch {
	case d == nil && (len(p.standing(s.workspaceID)) >= p.Rules.room(s.workspaceID) || !p.admit(s.workspaceID)):
		return false
	case d == nil:
		d = p.create(s.text, s.workspaceID, now)
		d.Unvouched = unvouched(s.text, answer.Typed)
	case d.Text == s.text:
		return true
	default:
		vouched := answer.Typed
		if d.Unvouched == "" {
			vouched = append(slices.Clip(vouched), d.Text)
		}
		d.reword(s.text, now)
		if d.Unvouched = unvouched(s.text, vouched); d.Unvouched != "" {
			d.requeue()
			d.Receipt.ApprovedAt = time.Time{}
		}
	}
	d.Receipt.RunID, d.Receipt.Run = answer.RunID, nil
	d.Receipt.Reports = answer.Reports
	return true
}
