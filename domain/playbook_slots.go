package domain

import (
	"cmp"
	"slices"
	"time"
)

// Lose notes that a workspace's folder is gone. Its candidate pauses, with its counts, and frees the slot.
func (p *Playbook) Lose(workspaceID string, lastSeen time.Time) {
	for _, d := range p.standing(workspaceID) {
		d.NotSeenSince = lastSeen
		if d.State == DirectiveCandidate {
			d.State = DirectiveQueued
		}
	}
}

// Regain notes that a conversation has started in a workspace.
func (p *Playbook) Regain(workspaceID string) {
	for _, d := range p.Directives {
		if d.WorkspaceID == workspaceID {
			d.NotSeenSince = time.Time{}
		}
	}
}

// NextTrials returns, for each free slot, the directive whose turn it is: a paused
// one, else the first that the user started, else the oldest.
func (p *Playbook) NextTrials() []*Directive {
	taken := map[string]bool{}
	var waiting []*Directive
	for _, d := range p.Directives {
		switch {
		case d.State == DirectiveCandidate:
			taken[d.WorkspaceID] = true
		case d.Shown() == DirectiveQueued && !d.AwaitsUser(p.Rules) && d.NotSeenSince.IsZero():
			waiting = append(waiting, d)
		}
	}
	slices.SortStableFunc(waiting, func(a, b *Directive) int {
		return cmp.Or(
			trueFirst(a.Trial.ID != "", b.Trial.ID != ""),
			trueFirst(!a.Receipt.ApprovedAt.IsZero(), !b.Receipt.ApprovedAt.IsZero()),
			a.Receipt.ApprovedAt.Compare(b.Receipt.ApprovedAt),
		)
	})
	var next []*Directive
	for _, d := range waiting {
		if !taken[d.WorkspaceID] {
			taken[d.WorkspaceID] = true
			next = append(next, d)
		}
	}
	return next
}

// PauseRivals leaves each scope its first candidate, after the directives of two homes have come together.
func (p *Playbook) PauseRivals() {
	taken := map[string]bool{}
	for _, d := range p.Directives {
		if d.State != DirectiveCandidate {
			continue
		}
		if taken[d.WorkspaceID] {
			d.State = DirectiveQueued
		}
		taken[d.WorkspaceID] = true
	}
}

// freeUnapprovedSlot ends a trial that the pool began unasked for a user who starts each one.
// Their laptop gives that candidate to no conversation, so it would hold its slot for ever.
func (p *Playbook) freeUnapprovedSlot(workspaceID string) {
	for _, d := range p.standing(workspaceID) {
		if p.Rules.Approve && d.State == DirectiveCandidate && d.Receipt.ApprovedAt.IsZero() {
			d.requeue()
		}
	}
}
