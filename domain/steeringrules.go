package domain

import "time"

// SteeringRules are the numbers that govern directives.
type SteeringRules struct {
	// Approve keeps each distilled directive queued until the user starts it.
	Approve bool

	MaxWords, MaxChars int // of a distilled directive
	MaxDistilled       int // in one distillation's answer
	MaxGlobal          int
	MaxPerWorkspace    int
	MaxWorkspaces      int
	// Overlap is the share of its words that a new directive may not have in common with an ended one.
	Overlap      float64
	SectionChars int

	Trial TrialRules
	Proof ProofRules
}

// TrialRules decide a trial.
type TrialRules struct {
	BaselineTurns, Turns int
	// CorrectionRise and MessyRise are the rises, in percentage points, that a candidate still survives.
	CorrectionRise, MessyRise int
	// Window is how long after passing a late correction can still fail the trial.
	Window time.Duration
}

// ProofRules decide a proof.
type ProofRules struct {
	Enabled bool
	// HoldOut is the share of new conversations that go without what is being proved.
	HoldOut float64
	// Alpha bounds the chance of each false verdict, helps and harms.
	Alpha    float64
	MaxTurns int
}

// DefaultSteeringRules returns the rules that hold unless the user sets others.
func DefaultSteeringRules() SteeringRules {
	return SteeringRules{
		MaxWords: 25, MaxChars: 220, MaxDistilled: 4,
		MaxGlobal: 8, MaxPerWorkspace: 4, MaxWorkspaces: 12,
		Overlap: 0.6, SectionChars: 1400,
		Trial: TrialRules{BaselineTurns: 20, Turns: 10, CorrectionRise: 15, MessyRise: 30, Window: 24 * time.Hour},
		Proof: ProofRules{Enabled: true, HoldOut: 0.25, Alpha: 0.05, MaxTurns: 1000},
	}
}

// room returns how many directives a scope holds.
func (r SteeringRules) room(workspaceID string) int {
	if workspaceID == "" {
		return r.MaxGlobal
	}
	return r.MaxPerWorkspace
}
