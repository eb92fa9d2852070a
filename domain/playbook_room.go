package domain

import (
	"cmp"
	"maps"
	"slices"
)

// makeRoom frees a place in a scope for a directive that the user wants there. Distilled
// directives give way; typed ones never do, and then nothing changes.
func (p *Playbook) makeRoom(workspaceID string, arriving ...*Directive) error {
	others := slices.DeleteFunc(p.standing(workspaceID), func(d *Directive) bool { return slices.Contains(arriving, d) })
	spare := slices.DeleteFunc(slices.Clone(others), func(d *Directive) bool { return d.Typed })
	excess := max(0, len(others)+1-p.Rules.room(workspaceID))
	if excess > len(spare) {
		return Refuse("this scope holds at most %d directives; remove one first", p.Rules.room(workspaceID))
	}
	if !p.admit(workspaceID) {
		return Refuse("at most %d workspaces can have directives; remove those of one first", p.Rules.MaxWorkspaces)
	}
	slices.Reverse(spare)
	slices.SortStableFunc(spare, func(a, b *Directive) int {
		return cmp.Or(
			trueFirst(a.State == DirectiveQueued, b.State == DirectiveQueued),
			trueFirst(a.State == DirectiveCandidate, b.State == DirectiveCandidate),
		)
	})
	p.drop(spare[:excess])
	return nil
}

// admit makes a workspace one of those that have directives. The least recently seen
// loses its own for that, unless the user typed one of them.
func (p *Playbook) admit(workspaceID string) bool {
	typed := map[string]bool{}
	for _, d := range p.Directives {
		if !d.Ended() && d.WorkspaceID != "" && d.WorkspaceID != workspaceID {
			typed[d.WorkspaceID] = typed[d.WorkspaceID] || d.Typed
		}
	}
	excess := len(typed) + 1 - p.Rules.MaxWorkspaces
	if workspaceID == "" || excess <= 0 {
		return true
	}
	spare := slices.DeleteFunc(slices.Sorted(maps.Keys(typed)), func(id string) bool { return typed[id] })
	if excess > len(spare) {
		return false
	}
	slices.SortStableFunc(spare, func(a, b string) int { return p.Seen[a].Compare(p.Seen[b]) })
	for _, id := range spare[:excess] {
		p.drop(p.standing(id))
	}
	return true
}
