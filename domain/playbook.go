package domain

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"
)

// Playbook is all of one person's directives in one home, oldest first. Every change goes
// through it, which keeps one candidate a scope and each scope within its cap.
type Playbook struct {
	PersonID   string
	Directives []*Directive
	// Lanes holds the proofs that the user asked of whisper lanes.
	Lanes map[Lane]Proof
	// Seen is when a conversation last started in each workspace that has directives.
	Seen  map[string]time.Time
	Rules SteeringRules
}

// Find returns a directive that has not been removed.
func (p *Playbook) Find(id string) (*Directive, error) {
	for _, d := range p.Directives {
		if d.ID == id && d.State != DirectiveRemoved {
			return d, nil
		}
	}
	return nil, fmt.Errorf("directive %s: %w", id, ErrNotFound)
}

// Add makes the user's own sentence an active directive. One that already says so is taken over.
func (p *Playbook) Add(text, workspaceID string, now time.Time) (*Directive, error) {
	text, err := p.typable(text)
	if err != nil {
		return nil, err
	}
	for _, d := range p.standing(workspaceID) {
		if Normalise(d.Text) == Normalise(text) {
			d.Off = false
			return d, p.Edit(d.ID, text, now)
		}
	}
	if err := p.makeRoom(workspaceID); err != nil {
		return nil, err
	}
	d := p.create(text, workspaceID, now)
	d.Typed, d.State = true, DirectiveActive
	return d, nil
}

// Edit rewords a directive. The words are now the user's, so it counts as typed.
func (p *Playbook) Edit(id, text string, now time.Time) error {
	d, err := p.Find(id)
	if err != nil {
		return err
	}
	if text, err = p.typable(text); err != nil {
		return err
	}
	if err := p.revive(d); err != nil {
		return err
	}
	if text != d.Text {
		d.reword(text, now)
	}
	if !d.Typed {
		d.Typed, d.State, d.Trial, d.Proof, d.Unvouched = true, DirectiveActive, Trial{}, Proof{}, ""
	}
	return nil
}

// Start approves a queued directive, which then takes its slot as soon as that is free.
func (p *Playbook) Start(id string, now time.Time) error {
	d, err := p.Find(id)
	switch {
	case err != nil:
		return err
	case d.State == DirectiveCandidate:
		return nil
	case d.State != DirectiveQueued:
		return Refuse("%s is %s, and only a queued directive can start a trial", id, d.Shown())
	}
	d.Off, d.Unvouched, d.Receipt.ApprovedAt = false, "", now
	return nil
}

// SwitchOn undoes SwitchOff, and makes a retired directive active.
func (p *Playbook) SwitchOn(id string) error {
	d, err := p.Find(id)
	if err != nil {
		return err
	}
	if err := p.revive(d); err != nil {
		return err
	}
	d.Off = false
	return nil
}

// SwitchOff stops injecting a directive. A candidate frees its slot and loses its trial.
func (p *Playbook) SwitchOff(id string) error {
	d, err := p.Find(id)
	if err != nil {
		return err
	}
	d.Off = true
	if d.State == DirectiveCandidate || d.State == DirectiveQueued {
		d.requeue()
	}
	return nil
}

// Remove hides a directive and remembers not to propose it again.
func (p *Playbook) Remove(id string, now time.Time) error {
	d, err := p.Find(id)
	if err != nil {
		return err
	}
	d.State, d.EndedAt = DirectiveRemoved, now
	return nil
}

// Move gives a directive another scope. A trial starts over there, against that scope's baseline.
func (p *Playbook) Move(id, workspaceID string) error {
	d, err := p.Find(id)
	if err != nil || d.WorkspaceID == workspaceID {
		return err
	}
	from := d.WorkspaceID
	if !d.Ended() {
		d.WorkspaceID = workspaceID // so that the workspace it leaves, if now empty, does not count
		err = p.makeRoom(workspaceID, d)
	}
	if err != nil {
		d.WorkspaceID = from
		return err
	}
	d.WorkspaceID, d.NotSeenSince = workspaceID, time.Time{}
	if d.State == DirectiveCandidate || d.State == DirectiveQueued {
		d.requeue()
	}
	return nil
}

// Merge moves the directives of one project's workspaces to the same paths in another.
func (p *Playbook) Merge(from, into string) {
	for _, d := range p.Directives {
		if w := ParseWorkspaceKey(d.WorkspaceID); w.ProjectID == from {
			d.WorkspaceID = Workspace{ProjectID: into, Path: w.Path}.Key()
			if d.State == DirectiveCandidate {
				d.State = DirectiveQueued // paused, in case the slot there is taken
			}
		}
	}
}

// Avoided returns the retired and removed directives, latest first.
func (p *Playbook) Avoided() []*Directive {
	ended := p.where((*Directive).Ended)
	slices.SortStableFunc(ended, func(a, b *Directive) int { return b.EndedAt.Compare(a.EndedAt) })
	return ended
}

func (p *Playbook) typable(text string) (string, error) {
	text = Visible(OneLine(text))
	if text == "" {
		return "", Refuse("a directive needs some words")
	}
	if room := p.Rules.SectionChars - utf8.RuneCountInString(sectionText([]string{""})); utf8.RuneCountInString(text) > room {
		return "", Refuse("a directive is one sentence; the steering section has room for %d characters", room)
	}
	return text, nil
}

func (p *Playbook) create(text, workspaceID string, now time.Time) *Directive {
	d := &Directive{
		ID:   NewID("d", p.PersonID, workspaceID, text, stamp(now), fmt.Sprint(len(p.Directives)))[:len("d_")+10],
		Text: text, WorkspaceID: workspaceID, State: DirectiveQueued, CreatedAt: now,
		Receipt: Receipt{Version: 1, UpdatedAt: now},
	}
	p.Directives = append(p.Directives, d)
	return d
}

// revive makes a retired directive active. The user has overruled the verdict, so no proof starts by itself.
func (p *Playbook) revive(d *Directive) error {
	if d.State != DirectiveRetired {
		return nil
	}
	if err := p.makeRoom(d.WorkspaceID); err != nil {
		return err
	}
	d.State, d.Reason, d.EndedAt = DirectiveActive, "", time.Time{}
	if d.Proof.Verdict == "" {
		d.Proof = Proof{Stopped: true}
	}
	return nil
}

// standing returns the directives that hold a place in a scope.
func (p *Playbook) standing(workspaceID string) []*Directive {
	return p.where(func(d *Directive) bool { return !d.Ended() && d.WorkspaceID == workspaceID })
}

func (p *Playbook) where(keep func(*Directive) bool) []*Directive {
	return slices.DeleteFunc(slices.Clone(p.Directives), func(d *Directive) bool { return !keep(d) })
}

func (p *Playbook) drop(gone []*Directive) {
	p.Directives = p.where(func(d *Directive) bool { return !slices.Contains(gone, d) })
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Workspaces returns the keys of the workspaces that have a directive to show.
func (p *Playbook) Workspaces() []string {
	var keys []string
	for _, d := range p.Directives {
		if d.WorkspaceID != "" && d.State != DirectiveRemoved && !slices.Contains(keys, d.WorkspaceID) {
			keys = append(keys, d.WorkspaceID)
		}
	}
	return keys
}
