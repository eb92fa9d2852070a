package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/steering"
)

type directivesView struct {
	// Scopes holds the directives of each scope, the global one first.
	Scopes     [][]steering.Directive
	Workspaces []domain.WorkspaceInfo
	Config     config.Config
}

func (s *Site) directives() screen {
	actions := s.directiveActions()
	actions["add"] = func(ctx context.Context, r request) (outcome, error) {
		workspace, err := s.chosenWorkspace(ctx, r)
		if err != nil {
			return outcome{}, err
		}
		changed, err := s.Steering.Add(ctx, domain.Self, r.field("text"), workspace)
		return directed("Added. New conversations are given it.", changed), err
	}
	return screen{template: "directives", section: "directives", title: "Directives", load: shows(s.loadDirectives), actions: actions}
}

func (s *Site) loadDirectives(ctx context.Context, _ request) (v directivesView, err error) {
	v = directivesView{Config: s.Config}
	all, err := s.Steering.Directives(ctx, domain.Self)
	if err != nil {
		return v, err
	}
	for i, d := range all {
		if i == 0 || d.WorkspaceKey != all[i-1].WorkspaceKey {
			v.Scopes = append(v.Scopes, nil)
		}
		v.Scopes[len(v.Scopes)-1] = append(v.Scopes[len(v.Scopes)-1], d)
	}
	v.Workspaces, err = s.workspaces(ctx)
	return v, err
}

func (s *Site) workspaces(ctx context.Context) ([]domain.WorkspaceInfo, error) {
	all, err := s.Steering.Workspaces(ctx, domain.Self)
	slices.SortFunc(all, func(a, b domain.WorkspaceInfo) int { return cmp.Compare(a.Name, b.Name) })
	return all, err
}

// chosenWorkspace returns the key that a form names, which is empty for everywhere.
func (s *Site) chosenWorkspace(ctx context.Context, r request) (string, error) {
	key := r.field("workspace")
	if key == "" {
		return "", nil
	}
	_, err := s.Ledger.Project(ctx, domain.ParseWorkspaceKey(key).ProjectID)
	return key, err
}

func (s *Site) directiveActions() map[string]action {
	on := func(change func(ctx context.Context, personID, id string) (steering.Changed, error), notice string) action {
		return func(ctx context.Context, r request) (outcome, error) {
			changed, err := change(ctx, domain.Self, r.field("id"))
			return directed(notice, changed), err
		}
	}
	return map[string]action{
		"start":  on(s.Steering.Start, "Started. Its trial runs once its scope has no other."),
		"on":     on(s.Steering.SwitchOn, "Switched on."),
		"off":    on(s.Steering.SwitchOff, "Switched off. Open conversations are told at their next prompt."),
		"remove": on(s.Steering.Remove, "Removed. It will not be proposed again."),
	}
}

func directed(notice string, changed steering.Changed) outcome {
	for _, text := range changed.Displaced {
		notice += fmt.Sprintf(" Its scope was full, so “%s” gave way.", text)
	}
	if changed.State == domain.DirectiveRemoved {
		return outcome{notice: notice, to: "/directives"}
	}
	return outcome{notice: notice, anchor: changed.ID}
}
