package steering

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Directive is a directive as people see it.
type Directive struct {
	ID    string                `json:"id"`
	Text  string                `json:"text"`
	State domain.DirectiveState `json:"state"`
	// Status says in plain words where it stands, such as "trial 3/10".
	Status  string `json:"status"`
	Reason  string `json:"reason,omitempty"`
	Typed   bool   `json:"typed"`
	Version int    `json:"version"`
	// Scope is "global" or the workspace's name.
	Scope        string    `json:"scope"`
	Workspace    string    `json:"workspace,omitempty"`
	WorkspaceKey string    `json:"workspace_id,omitempty"`
	Folder       string    `json:"folder,omitempty"`
	NotSeenSince time.Time `json:"not_seen_since,omitzero"`
	// AwaitsStart says that it stays queued until the user starts it.
	AwaitsStart bool   `json:"awaits_start,omitempty"`
	Trial       *Trial `json:"trial,omitempty"`
	Proof       *Proof `json:"proof,omitempty"`
}

// Trial is a trial as people see it.
type Trial struct {
	Turns     int          `json:"turns"`
	Of        int          `json:"of"`
	StartedAt time.Time    `json:"started_at"`
	Baseline  domain.Tally `json:"baseline"`
	During    domain.Tally `json:"during"`
	// MarksDiffer says that two detectors marked the corrections, so that only messy turns decide.
	MarksDiffer bool `json:"marks_differ,omitempty"`
}

// Directives returns a person's directives, less the removed: the global ones, then each
// workspace's, with the typed first and the retired last.
func (s *Service) Directives(ctx context.Context, personID string) ([]Directive, error) {
	book, err := s.ledger.Playbook(ctx, personID, s.rules)
	if err != nil {
		return nil, err
	}
	workspaces, err := s.workspacesOf(ctx, book)
	var shown []Directive
	for _, d := range book.Directives {
		if d.State != domain.DirectiveRemoved {
			shown = append(shown, s.show(d, workspaces))
		}
	}
	rank := func(d Directive) int {
		if d.State == domain.DirectiveRetired {
			return 2
		} else if d.Typed {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(shown, func(a, b Directive) int { return cmp.Or(cmp.Compare(a.Workspace, b.Workspace), rank(a)-rank(b)) })
	return shown, err
}

func (s *Service) workspacesOf(ctx context.Context, book *domain.Playbook) (map[string]domain.WorkspaceInfo, error) {
	known, err := s.ledger.Workspaces(ctx, book.PersonID, book.Workspaces())
	byKey := map[string]domain.WorkspaceInfo{}
	for _, w := range known {
		byKey[w.Key] = w
	}
	return byKey, err
}

func (s *Service) show(d *domain.Directive, workspaces map[string]domain.WorkspaceInfo) Directive {
	w := workspaces[d.WorkspaceID]
	shown := Directive{
		ID: d.ID, Text: d.Text, State: d.Shown(), Status: s.status(d), Reason: d.Reason, Typed: d.Typed, Version: d.Receipt.Version,
		Scope: cmp.Or(w.Name, d.WorkspaceID, "global"), Workspace: w.Name, WorkspaceKey: d.WorkspaceID, Folder: w.Folder,
		NotSeenSince: d.NotSeenSince, AwaitsStart: d.AwaitsUser(s.rules), Proof: s.showProof(d.ID, d.Proof),
	}
	if d.Trial.ID != "" {
		c := d.Trial.Compared()
		shown.Trial = &Trial{
			Turns: d.Trial.Turns(), Of: s.rules.Trial.Turns, StartedAt: d.Trial.StartedAt,
			Baseline: c.Before, During: c.After, MarksDiffer: c.MarksDiffer,
		}
	}
	return shown
}

func (s *Service) status(d *domain.Directive) string {
	trial := fmt.Sprintf("trial %d/%d", d.Trial.Turns(), s.rules.Trial.Turns)
	status := string(d.Shown())
	switch state := d.Shown(); {
	case state == domain.DirectiveCandidate:
		status = trial
	case state == domain.DirectiveRetired:
		status += ": " + d.Reason
	case state != domain.DirectiveQueued:
	case d.Unvouched != "":
		status += fmt.Sprintf(" until you start it: you never typed %q", d.Unvouched)
	case d.AwaitsUser(s.rules):
		status += " until you start it"
	case d.Trial.ID != "":
		status += ", " + trial + " paused"
	}
	if !d.NotSeenSince.IsZero() {
		status += "; not seen since " + d.NotSeenSince.Local().Format(time.DateOnly)
	}
	return status
}
