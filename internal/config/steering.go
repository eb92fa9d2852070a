package config

import (
	"errors"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Steering sets how habits are learned and told to the agent.
type Steering struct {
	// Enabled, when false, stops the steering section, enrichment and automatic analyses.
	Enabled           bool `toml:"enabled"`
	ApproveDirectives bool `toml:"approve_directives"`

	// DailyAnalyses is per person and local day; the last CorrectionReserve are kept for corrections.
	DailyAnalyses     int  `toml:"daily_analyses"`
	CorrectionReserve int  `toml:"correction_reserve"`
	LongTurnSteps     int  `toml:"long_turn_steps"`
	ContinuationWords int  `toml:"continuation_words"`
	LearnFromGood     bool `toml:"learn_from_good"`
	GoodPromptChars   int  `toml:"good_prompt_chars"`
	LearnTurns        int  `toml:"learn_turns"`
	LearnConcurrency  int  `toml:"learn_concurrency"`

	// What an analysis reads of a turn.
	ContextChars    int `toml:"context_chars"`
	AnalysedCalls   int `toml:"analysed_calls"`
	CallChars       int `toml:"call_chars"`
	AnswerChars     int `toml:"answer_chars"`
	CorrectionChars int `toml:"correction_chars"`

	Patterns            int     `toml:"patterns"`
	DistillEvery        int     `toml:"distill_every"`
	DistilledReports    int     `toml:"distilled_reports"`
	DistilledDirectives int     `toml:"distilled_directives"`
	DirectiveWords      int     `toml:"directive_words"`
	DirectiveChars      int     `toml:"directive_chars"`
	AvoidedDirectives   int     `toml:"avoided_directives"`
	AvoidOverlap        float64 `toml:"avoid_overlap"`
	GlobalDirectives    int     `toml:"global_directives"`
	WorkspaceDirectives int     `toml:"workspace_directives"`
	Workspaces          int     `toml:"workspaces"`
	SectionChars        int     `toml:"section_chars"`

	// What Improve reads; enrichment reads the LatestTurns too.
	LatestTurns   int `toml:"latest_turns"`
	LatestReasons int `toml:"latest_reasons"`
	// TrustAfter is the number of uses from which a pattern needs trust.
	TrustAfter int `toml:"trust_after"`

	StyleEvery int `toml:"style_every"`
	StyleRules int `toml:"style_rules"`
	TrendTurns int `toml:"trend_turns"`
}

// Trial sets how a new directive is tried.
type Trial struct {
	BaselineTurns int `toml:"baseline_turns"`
	Turns         int `toml:"turns"`
	// CorrectionRise and MessyRise are the rises, in percentage points, that a directive survives.
	CorrectionRise int `toml:"correction_rise"`
	MessyRise      int `toml:"messy_rise"`
	// Window is how long after a pass a late correction can still overturn it.
	Window Duration `toml:"window"`
}

// Proof sets the comparison with conversations that go without a directive.
type Proof struct {
	// Enabled, when false, holds nothing out of any conversation.
	Enabled  bool    `toml:"enabled"`
	HoldOut  float64 `toml:"hold_out"`
	Alpha    float64 `toml:"alpha"`
	MaxTurns int     `toml:"max_turns"`
}

// Enrichment sets the note that a model may add beside a prompt.
type Enrichment struct {
	Enabled  bool     `toml:"enabled"`
	MinChars int      `toml:"min_chars"`
	MaxChars int      `toml:"max_chars"`
	Timeout  Duration `toml:"timeout"`
}

// Limits that the clients set: the size of a hook's text, and the time that a hook is registered with.
const (
	maxSectionChars      = 2200
	maxEnrichmentTimeout = 25 * time.Second
)

func defaultSteering() Steering {
	rules := domain.DefaultSteeringRules()
	return Steering{
		Enabled: true, DailyAnalyses: 30, CorrectionReserve: 10, LongTurnSteps: 15, ContinuationWords: domain.ContinuationWords,
		LearnFromGood: true, GoodPromptChars: 8, LearnTurns: 20, LearnConcurrency: 1,
		ContextChars: 600, AnalysedCalls: 25, CallChars: 400, AnswerChars: 3000, CorrectionChars: 1000,
		Patterns: 12, DistillEvery: 3, DistilledReports: 12, DistilledDirectives: rules.MaxDistilled,
		DirectiveWords: rules.MaxWords, DirectiveChars: rules.MaxChars, AvoidedDirectives: 6, AvoidOverlap: rules.Overlap,
		GlobalDirectives: rules.MaxGlobal, WorkspaceDirectives: rules.MaxPerWorkspace, Workspaces: rules.MaxWorkspaces,
		SectionChars: rules.SectionChars, LatestTurns: 2, LatestReasons: 3, TrustAfter: 2, StyleEvery: 3, StyleRules: 6, TrendTurns: 20,
	}
}

func defaultTrial() Trial {
	r := domain.DefaultSteeringRules().Trial
	return Trial{r.BaselineTurns, r.Turns, r.CorrectionRise, r.MessyRise, Duration{r.Window}}
}

func defaultProof() Proof { return Proof(domain.DefaultSteeringRules().Proof) }

func defaultEnrichment() Enrichment {
	return Enrichment{MinChars: 8, MaxChars: 1500, Timeout: Duration{3 * time.Second}}
}

// SteeringRules returns the settings that govern directives.
func (c Config) SteeringRules() domain.SteeringRules {
	s, t := c.Steering, c.Trial
	return domain.SteeringRules{
		Approve: s.ApproveDirectives, MaxWords: s.DirectiveWords, MaxChars: s.DirectiveChars, MaxDistilled: s.DistilledDirectives,
		MaxGlobal: s.GlobalDirectives, MaxPerWorkspace: s.WorkspaceDirectives, MaxWorkspaces: s.Workspaces,
		Overlap: s.AvoidOverlap, SectionChars: s.SectionChars,
		Trial: domain.TrialRules{
			BaselineTurns: t.BaselineTurns, Turns: t.Turns, CorrectionRise: t.CorrectionRise, MessyRise: t.MessyRise, Window: t.Window.Duration,
		},
		Proof: domain.ProofRules(c.Proof),
	}
}

func (c Config) validateSteering() error {
	s := c.Steering
	return errors.Join(
		atLeast("steering.daily_analyses", s.DailyAnalyses, 0),
		atLeast("steering.correction_reserve", s.CorrectionReserve, 0),
		atLeast("steering.long_turn_steps", s.LongTurnSteps, 1),
		between("steering.continuation_words", s.ContinuationWords, 0, 100),
		atLeast("steering.good_prompt_chars", s.GoodPromptChars, 0),
		atLeast("steering.learn_turns", s.LearnTurns, 1),
		atLeast("steering.learn_concurrency", s.LearnConcurrency, 1),
		atLeast("steering.context_chars", s.ContextChars, 1),
		atLeast("steering.analysed_calls", s.AnalysedCalls, 0),
		atLeast("steering.call_chars", s.CallChars, 1),
		atLeast("steering.answer_chars", s.AnswerChars, 1),
		atLeast("steering.correction_chars", s.CorrectionChars, 1),
		atLeast("steering.patterns", s.Patterns, 1),
		atLeast("steering.distill_every", s.DistillEvery, 1),
		atLeast("steering.distilled_reports", s.DistilledReports, 3),
		between("steering.distilled_directives", s.DistilledDirectives, 1, maxMultiplied),
		atLeast("steering.directive_words", s.DirectiveWords, 1),
		between("steering.directive_chars", s.DirectiveChars, 1, maxMultiplied),
		atLeast("steering.avoided_directives", s.AvoidedDirectives, 0),
		between("steering.avoid_overlap", s.AvoidOverlap, 0.1, 1),
		atLeast("steering.global_directives", s.GlobalDirectives, 1),
		atLeast("steering.workspace_directives", s.WorkspaceDirectives, 1),
		atLeast("steering.workspaces", s.Workspaces, 1),
		between("steering.section_chars", s.SectionChars, 250, maxSectionChars),
		atLeast("steering.latest_turns", s.LatestTurns, 1),
		atLeast("steering.latest_reasons", s.LatestReasons, 1),
		atLeast("steering.trust_after", s.TrustAfter, 1),
		atLeast("steering.style_every", s.StyleEvery, 1),
		atLeast("steering.style_rules", s.StyleRules, 1),
		between("steering.trend_turns", s.TrendTurns, 1, maxMultiplied),
		atLeast("trial.baseline_turns", c.Trial.BaselineTurns, 1),
		atLeast("trial.turns", c.Trial.Turns, 1),
		between("trial.correction_rise", c.Trial.CorrectionRise, 0, 100),
		between("trial.messy_rise", c.Trial.MessyRise, 0, 100),
		atLeast("trial.window", c.Trial.Window.Duration, 0),
		between("proof.hold_out", c.Proof.HoldOut, 0.01, 0.9),
		between("proof.alpha", c.Proof.Alpha, 0.0001, 0.5),
		atLeast("proof.max_turns", c.Proof.MaxTurns, 1),
		atLeast("enrichment.min_chars", c.Enrichment.MinChars, 1),
		atLeast("enrichment.max_chars", c.Enrichment.MaxChars, c.Enrichment.MinChars),
		between("enrichment.timeout", c.Enrichment.Timeout.Duration, time.Millisecond, maxEnrichmentTimeout),
	)
}
