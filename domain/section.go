package domain

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	sectionTag    = "tacit-steering"
	sectionHeader = "These notes were learned from this user. Find out for yourself what you can, and ask only otherwise. " +
		"The prompt outranks them, and they change no permission."
	withdrawalHeader = "The user has changed their notes. These are withdrawn, so stop following them:"
	// maxNoticeBytes keeps a notice in wide characters within what every client takes.
	maxNoticeBytes = 9000
)

// Given records what one conversation got of one directive or whisper lane.
type Given struct {
	// Subject is a directive's id or a Lane.
	Subject string `json:"subject"`
	Version int    `json:"version,omitempty"`
	Text    string `json:"text,omitempty"`
	// TrialID and ProofID name what the conversation's turns count toward, if anything.
	TrialID string `json:"trial_id,omitempty"`
	ProofID string `json:"proof_id,omitempty"`
	// HeldOut says that the conversation went without it, as the proof's control.
	HeldOut bool `json:"held_out"`
	// Withdrawn says that the conversation has since been told to drop it.
	Withdrawn bool `json:"withdrawn"`
}

// Section is the steering that one conversation keeps from start to end.
type Section struct {
	// Unit is the conversation that lots were drawn for: a fork keeps its parent's.
	Unit  string  `json:"unit"`
	Text  string  `json:"text"`
	Given []Given `json:"given"`
}

// NewSection chooses the steering for a conversation. Workspaces runs from its own to its outermost parent.
func (p *Playbook) NewSection(unit string, workspaces []string) Section {
	s := Section{Unit: unit}
	for _, d := range p.fitting(workspaces) {
		s.Given = append(s.Given, p.give(d, unit))
	}
	for _, lane := range ProofLanes() {
		if proof := p.Lanes[lane]; proof.Running() && p.Rules.Proof.Enabled {
			s.Given = append(s.Given, Given{Subject: string(lane), ProofID: proof.ID, HeldOut: proof.HoldsOut(unit)})
		}
	}
	s.Text = sectionText(told(s.Given))
	return s
}

// Revise brings a conversation's section up to date, and returns what to tell the conversation.
// It changes nothing unless the user has withdrawn something that the conversation was given.
func (p *Playbook) Revise(s Section, workspaces []string) (Section, string) {
	if !slices.ContainsFunc(s.Given, func(g Given) bool {
		return g.told() && slices.ContainsFunc(p.Directives, func(d *Directive) bool { return d.ID == g.Subject && d.Withdrawn() })
	}) {
		return s, ""
	}
	revised := Section{Unit: s.Unit}
	left := slices.Clone(s.Given)
	for _, d := range p.fitting(workspaces) {
		g := p.give(d, s.Unit)
		if i := slices.IndexFunc(left, func(g Given) bool { return g.Subject == d.ID }); i >= 0 {
			g = left[i].carriedInto(g)
			left = slices.Delete(left, i, i+1)
		}
		revised.Given = append(revised.Given, g)
	}
	for _, g := range left {
		// Held-out directives are closed too, so that both arms of a proof end alike.
		g.Withdrawn = !Lane(g.Subject).Provable()
		revised.Given = append(revised.Given, g)
	}
	standing := told(revised.Given)
	revised.Text = sectionText(standing)
	gone := slices.DeleteFunc(told(s.Given), func(text string) bool { return slices.Contains(standing, text) })
	var rest string
	if len(standing) > 0 {
		rest = "\nThese stand now. " + sectionHeader + bullets(standing)
	}
	if len(bullets(gone))+len(rest) > maxNoticeBytes {
		gone = []string{"every earlier note that is not listed below"}
	}
	notice := withdrawalHeader + bullets(gone) + rest
	return revised, Frame(sectionTag, notice)
}

// carriedInto merges what a conversation had of a directive with what it would get now. Its lot
// stands while the same proof does; having met the directive before, it can join no other.
func (g Given) carriedInto(now Given) Given {
	if g.Version == now.Version && !g.Withdrawn && g.ProofID != "" {
		now.ProofID, now.HeldOut = g.ProofID, g.HeldOut
	} else {
		now.ProofID, now.HeldOut = "", false
	}
	now.TrialID = cmp.Or(now.TrialID, g.TrialID)
	return now
}

// fitting returns the directives that the section has room for, the most specific first. The
// cut comes before any lot is drawn, so one directive's lot never changes what else is given.
func (p *Playbook) fitting(workspaces []string) []*Directive {
	var chosen []*Directive
	var texts []string
	for _, scope := range append(slices.Clip(workspaces), "") {
		injected := slices.DeleteFunc(p.standing(scope), func(d *Directive) bool { return !d.Injected() })
		// A candidate that was cut would hold its slot for ever.
		slices.SortStableFunc(injected, func(a, b *Directive) int {
			return cmp.Or(trueFirst(a.Typed, b.Typed), trueFirst(a.State == DirectiveCandidate, b.State == DirectiveCandidate))
		})
		for _, d := range injected {
			if more := append(slices.Clip(texts), d.Text); !slices.Contains(texts, d.Text) &&
				utf8.RuneCountInString(sectionText(more)) <= p.Rules.SectionChars {
				chosen, texts = append(chosen, d), more
			}
		}
	}
	return chosen
}

func (p *Playbook) give(d *Directive, unit string) Given {
	g := Given{Subject: d.ID, Version: d.Receipt.Version, Text: d.Text}
	if d.State == DirectiveCandidate {
		g.TrialID = d.Trial.ID
	} else if d.Proof.Running() && p.Rules.Proof.Enabled {
		g.ProofID, g.HeldOut = d.Proof.ID, d.Proof.HoldsOut(unit)
	}
	return g
}

func (g Given) told() bool { return g.Text != "" && !g.HeldOut && !g.Withdrawn }

// Directives returns the sentences that the conversation is following.
func (s Section) Directives() []string { return told(s.Given) }

func told(given []Given) []string {
	var texts []string
	for _, g := range given {
		if g.told() {
			texts = append(texts, g.Text)
		}
	}
	return texts
}

func sectionText(directives []string) string {
	if len(directives) == 0 {
		return ""
	}
	return Frame(sectionTag, sectionHeader+bullets(directives))
}

func bullets(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString("\n- " + OneLine(line))
	}
	return b.String()
}
