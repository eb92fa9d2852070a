package domain

import "time"

// Reason says why work has not settled. The set is closed, so a reason may reach
// Redis, logs and metrics, where a provider's own message may not.
type Reason string

// Reasons that hold work for a retry.
const (
	TurnFailed       Reason = "turn_failed"       // the model turn did not complete
	AttemptRetryable Reason = "attempt_retryable" // storage failed on a write that the work owns
	IntentBlocking   Reason = "intent_blocking"   // a "remember that" is unanswered
)

// Reasons that make work wait. Waiting is no failure and spends no retry.
const (
	NoModel          Reason = "no_model"
	BadKey           Reason = "bad_key"
	NoCredit         Reason = "no_credit"
	UnknownModel     Reason = "unknown_model"
	BadEndpoint      Reason = "bad_endpoint" // a wrong URL or certificate, no tool support, any other refusal
	ContextTooSmall  Reason = "context_too_small"
	ProviderQuota    Reason = "provider_quota"
	BudgetSpent      Reason = "budget_spent"
	Unreadable       Reason = "transcript_unreadable"
	TeamUnreachable  Reason = "team_unreachable"
	TeamTokenRefused Reason = "team_token_refused"
	TeamWaiting      Reason = "team_waiting"
)

// Reasons lists every reason.
func Reasons() []Reason {
	return []Reason{
		TurnFailed, AttemptRetryable, IntentBlocking, NoModel, BadKey, NoCredit, UnknownModel, BadEndpoint,
		ContextTooSmall, ProviderQuota, BudgetSpent, Unreadable, TeamUnreachable, TeamTokenRefused, TeamWaiting,
	}
}

// Waits reports whether r ends when the user acts or time passes, rather than by trying again.
func (r Reason) Waits() bool {
	return r != "" && r != TurnFailed && r != AttemptRetryable && r != IntentBlocking
}

// NeedsUser reports whether only the user can end r.
func (r Reason) NeedsUser() bool {
	return r.Waits() && r != ProviderQuota && r != BudgetSpent && r != TeamUnreachable && r != TeamWaiting
}

// Advice tells the user what r means and what to do about it.
func (r Reason) Advice() string {
	switch r {
	case TurnFailed:
		return "the model keeps failing; `tacit doctor` shows its answer"
	case AttemptRetryable:
		return "the ledger cannot be written, or Tacit has a fault; check the disk and the log, then run `tacit wait`"
	case IntentBlocking:
		return `the model has not yet answered a "remember that"`
	case NoModel:
		return "no model is configured; run `tacit init`"
	case BadKey:
		return "the model's key or login was refused; fix it, then run `tacit wait`"
	case NoCredit:
		return "the model account has no credit; top it up, then run `tacit wait`"
	case UnknownModel:
		return "the endpoint does not know the model; fix llm.model in config.toml"
	case BadEndpoint:
		return "the model's endpoint refuses Tacit's requests; `tacit doctor` shows its answer"
	case ContextTooSmall:
		return "one event does not fit the model's context; raise the context or choose another model"
	case ProviderQuota:
		return "the provider's daily quota is used up; work resumes by itself"
	case BudgetSpent:
		return "today's token budget is spent; work resumes tomorrow, or raise budget.daily_tokens (in a team, the pool has caps of its own)"
	case Unreadable:
		return "Tacit may not read a transcript; mend its permissions, then run `tacit wait`"
	case TeamUnreachable:
		return "the team server cannot be reached; uploads resume by themselves"
	case TeamTokenRefused:
		return "the team server refused the token; run `tacit team join` with a new one"
	case TeamWaiting:
		return "the team's pool has your work but cannot do it now; `tacit team status` says why"
	}
	return ""
}

// HoldError says that work is unsettled and why. Nothing is lost: it runs again.
type HoldError struct {
	Reason Reason
	// After is the least time before the next try, when the cause knows one.
	After time.Duration
	// Cause may quote a provider, so it is shown to the user who asks and never logged or queued.
	Cause error
}

// Error names the reason alone, which makes it safe to log.
func (e *HoldError) Error() string { return string(e.Reason) + ": " + e.Reason.Advice() }

func (e *HoldError) Unwrap() error { return e.Cause }
