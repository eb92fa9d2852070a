package web

import (
	"context"
	"maps"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
)

type directiveView struct {
	Receipt    steering.Receipt
	Proof      proofView
	Workspaces []domain.WorkspaceInfo
}

func (s *Site) directive() screen {
	actions := s.directiveActions()
	maps.Copy(actions, s.proofActions())
	actions["edit"] = func(ctx context.Context, r request) (outcome, error) {
		changed, err := s.Steering.Edit(ctx, domain.Self, r.ID, r.field("text"))
		return directed("Saved.", changed), err
	}
	actions["move"] = func(ctx context.Context, r request) (outcome, error) {
		workspace, err := s.chosenWorkspace(ctx, r)
		if err != nil {
			return outcome{}, err
		}
		changed, err := s.Steering.Move(ctx, domain.Self, r.ID, workspace)
		return directed("Moved.", changed), err
	}
	return screen{template: "directive", section: "directives", title: "Directive", load: shows(s.loadDirective), actions: actions}
}

func (s *Site) loadDirective(ctx context.Context, r request) (v directiveView, err error) {
	if v.Receipt, err = s.Steering.Receipt(ctx, domain.Self, r.ID); err != nil {
		return v, err
	}
	v.Proof = proofView{Subject: r.ID, Proof: v.Receipt.Proof, Provable: v.Receipt.State == domain.DirectiveActive}
	if v.Proof.Plot, err = s.proofPlot(ctx, v.Receipt.Proof); err != nil {
		return v, err
	}
	v.Workspaces, err = s.workspaces(ctx)
	return v, err
}
