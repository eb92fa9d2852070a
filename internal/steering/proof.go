package steering

import (
	"context"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

// Proof is a proof as people see it.
type Proof struct {
	ID string `json:"id"`
	// Subject is a directive's id or one of domain.ProofLanes.
	Subject string              `json:"subject"`
	Running bool                `json:"running"`
	Verdict domain.ProofVerdict `json:"verdict,omitempty"`
	// Summary says in plain words what it shows, or how far along it is.
	Summary   string    `json:"summary"`
	Turns     int       `json:"turns"`
	MaxTurns  int       `json:"max_turns"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	// Effect is set only with a verdict, since before one the proof claims nothing.
	Effect *domain.Effect `json:"effect,omitempty"`
}

func (s *Service) showProof(subject string, p domain.Proof) *Proof {
	if p.ID == "" {
		return nil
	}
	shown := &Proof{
		ID: p.ID, Subject: subject, Running: p.Running(), Verdict: p.Verdict, Summary: p.Describe(s.rules.Proof),
		Turns: p.Effect.Turns(), MaxTurns: s.rules.Proof.MaxTurns, StartedAt: p.StartedAt, EndedAt: p.EndedAt,
	}
	if p.Verdict != "" && p.Effect.Measured() {
		shown.Effect = &p.Effect
	}
	return shown
}

// Proofs returns a person's proofs, running or ended: those of directives, then those of whisper lanes.
func (s *Service) Proofs(ctx context.Context, personID string) ([]Proof, error) {
	book, err := s.ledger.Playbook(ctx, personID, s.rules)
	if err != nil {
		return nil, err
	}
	return s.proofsOf(book), nil
}

func (s *Service) proofsOf(book *domain.Playbook) []Proof {
	var proofs []Proof
	for _, d := range book.Directives {
		if p := s.showProof(d.ID, d.Proof); p != nil && d.State != domain.DirectiveRemoved {
			proofs = append(proofs, *p)
		}
	}
	for _, lane := range domain.ProofLanes() {
		if p := s.showProof(string(lane), book.Lanes[lane]); p != nil {
			proofs = append(proofs, *p)
		}
	}
	return proofs
}

// StartProof leaves an active directive, or one of domain.ProofLanes, out of a share of new conversations until there is a verdict.
func (s *Service) StartProof(ctx context.Context, personID, subject string) (Proof, error) {
	return s.changeProof(ctx, personID, subject, (*domain.Playbook).StartProof)
}

// StopProof ends a proof with no verdict.
func (s *Service) StopProof(ctx context.Context, personID, subject string) (Proof, error) {
	return s.changeProof(ctx, personID, subject, (*domain.Playbook).StopProof)
}

func (s *Service) changeProof(ctx context.Context, personID, subject string, change func(*domain.Playbook, string, time.Time) error) (Proof, error) {
	book, err := s.ledger.ChangePlaybook(ctx, repo.PlaybookChange{
		PersonID: personID, Rules: s.rules,
		Apply: func(book *domain.Playbook, now time.Time) error { return change(book, subject, now) },
	})
	if err != nil {
		return Proof{}, err
	}
	proofs := s.proofsOf(book)
	return proofs[slices.IndexFunc(proofs, func(p Proof) bool { return p.Subject == subject })], nil
}

// ProofCourse returns, for a plot, the effect as it stood after each conversation of a proof.
// It starts once both arms are large enough to compare.
func (s *Service) ProofCourse(ctx context.Context, p Proof) ([]domain.Effect, error) {
	samples, err := s.ledger.ProofSamples(ctx, p.ID)
	var course []domain.Effect
	for i := range samples {
		effect := domain.MeasureEffect(samples[:i+1])
		if !p.Running && effect.Turns() > p.Turns {
			break
		}
		if effect.Measured() {
			course = append(course, effect)
		}
	}
	return course, err
}
