package web

import (
	"context"
	"fmt"
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/report"
	"github.com/tacit-memory/tacit/internal/steering"
)

// proofView is a directive or a lane, and its proof if it has had one.
type proofView struct {
	Subject, Name string
	Provable      bool
	Proof         *steering.Proof
	Plot          *plot
}

type proofsView struct {
	Directives, Lanes []proofView
	Rules             config.Proof
}

func (s *Site) proofs() screen {
	return screen{template: "proofs", section: "directives", title: "Proof", load: shows(s.loadProofs), actions: s.proofActions()}
}

func (s *Site) proofActions() map[string]action {
	on := func(change func(ctx context.Context, personID, subject string) (steering.Proof, error), notice string) action {
		return func(ctx context.Context, r request) (outcome, error) {
			_, err := change(ctx, domain.Self, r.field("id"))
			return outcome{notice: notice, anchor: r.field("id")}, err
		}
	}
	return map[string]action{
		"prove":   on(s.Steering.StartProof, "The proof has started. Some new conversations will go without it."),
		"unprove": on(s.Steering.StopProof, "The proof has stopped, with no verdict."),
	}
}

func (s *Site) loadProofs(ctx context.Context, _ request) (v proofsView, err error) {
	v = proofsView{Rules: s.Config.Proof}
	directives, err := s.Steering.Directives(ctx, domain.Self)
	if err != nil {
		return v, err
	}
	for _, d := range directives {
		if active := d.State == domain.DirectiveActive; active || d.Proof != nil {
			v.Directives = append(v.Directives, proofView{Subject: d.ID, Name: d.Text, Provable: active, Proof: d.Proof})
		}
	}
	proofs, err := s.Steering.Proofs(ctx, domain.Self)
	if err != nil {
		return v, err
	}
	for _, lane := range domain.ProofLanes() {
		view := proofView{Subject: string(lane), Name: occasion(lane), Provable: true}
		if i := slices.IndexFunc(proofs, func(p steering.Proof) bool { return p.Subject == view.Subject }); i >= 0 {
			view.Proof = &proofs[i]
		}
		if view.Plot, err = s.proofPlot(ctx, view.Proof); err != nil {
			return v, err
		}
		v.Lanes = append(v.Lanes, view)
	}
	return v, nil
}

// proofPlot draws how the interval closed in. There is none before a verdict, since until then a proof claims nothing.
func (s *Site) proofPlot(ctx context.Context, p *steering.Proof) (*plot, error) {
	if p == nil || p.Effect == nil {
		return nil, nil
	}
	course, err := s.Steering.ProofCourse(ctx, *p)
	if err != nil {
		return nil, err
	}
	// Conversations may have gone on, or been forgotten, since. The plot ends at the figures of the verdict.
	course = append(slices.DeleteFunc(course, func(e domain.Effect) bool { return e.Turns() >= p.Turns }), *p.Effect)
	readings := make([]reading, len(course))
	for i, e := range course {
		readings[i] = reading{x: float64(e.Turns()), y: e.Change(), low: e.Low, high: e.High, when: report.Count(e.Turns(), "turn")}
	}
	return newPlot("Change in the correction rate, with its interval, as the turns came in", readings,
		func(change float64) string { return fmt.Sprintf("%+.0f", 100*change) }), nil
}
