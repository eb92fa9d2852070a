package domain

import "time"

// Purpose says what a model call was for.
type Purpose string

// The purposes of model calls.
const (
	ForObserving  Purpose = "observe"
	ForAnalysis   Purpose = "analyze"
	ForDistilling Purpose = "distill"
	ForStyle      Purpose = "style"
	ForEnriching  Purpose = "enrich"
	ForImproving  Purpose = "improve"
	ForProbing    Purpose = "probe"
)

// Purposes lists every purpose.
func Purposes() []Purpose {
	return []Purpose{ForObserving, ForAnalysis, ForDistilling, ForStyle, ForEnriching, ForImproving, ForProbing}
}

// Demand says who wanted a model call. The calls of one demand count toward no cap of another.
type Demand string

// A person's daily tokens cap only Background calls. A team's pool caps the others too.
const (
	Background Demand = "background"
	OldHistory Demand = "history" // the user confirmed its estimate
	UserAsked  Demand = "asked"   // the user is waiting for the answer
)

// RunOutcome says how a model call ended: one of these, or the Reason that held it.
type RunOutcome string

// The outcomes that are no Reason.
const (
	RunStarted  RunOutcome = "started" // in flight, or its process died
	RunOK       RunOutcome = "ok"
	RunTooLarge RunOutcome = "too_large"
	RunRefused  RunOutcome = "refused_content"
)

// Usage is the tokens of one call. Cached is a part of Input.
type Usage struct {
	Input  int `json:"input_tokens"`
	Cached int `json:"cached_tokens"`
	Output int `json:"output_tokens"`
}

// Run is the record of one model call. It holds no text of the request or the reply.
type Run struct {
	ID       string  `json:"id"`
	PersonID string  `json:"-"`
	Purpose  Purpose `json:"purpose"`
	Demand   Demand  `json:"demand"`
	// Subject is the id of what the call was about, such as a batch or a turn.
	Subject string     `json:"subject,omitempty"`
	Model   string     `json:"model"`
	Outcome RunOutcome `json:"outcome"`
	// Usage is nil when the provider gave none. Tokens, which the cap counts, is then an estimate.
	Usage  *Usage `json:"usage" bun:"-"`
	Tokens int    `json:"tokens"`
	// Cost is in US dollars, and nil without a price or a usage.
	Cost      *float64      `json:"cost"`
	StartedAt time.Time     `json:"started_at"`
	Duration  time.Duration `json:"duration_ns"`
}
