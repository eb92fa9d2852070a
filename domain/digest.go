package domain

import "time"

// What a digest keeps of a turn unless the user sets another DigestSize, and the most that a team's pool keeps.
const (
	MaxDigestChars    = 4000
	MaxDigestCalls    = 50
	MaxDigestArgChars = 500
)

// DigestSize is how much of a turn's prompt, final answer and tool calls its digest keeps.
type DigestSize struct {
	PromptChars, AnswerChars int
	Calls, ArgumentChars     int
}

// DefaultDigestSize returns the size that holds unless the user sets another.
func DefaultDigestSize() DigestSize {
	return DigestSize{PromptChars: MaxDigestChars, AnswerChars: MaxDigestChars, Calls: MaxDigestCalls, ArgumentChars: MaxDigestArgChars}
}

// Ending says how a turn ended. It is empty while the agent is still at work.
type Ending string

// The ways a turn ends.
const (
	EndedCompleted   Ending = "completed"
	EndedInterrupted Ending = "interrupted"
	EndedRejected    Ending = "rejected"
	EndedAPIError    Ending = "api_error"
)

// ToolCall is a tool's name and the start of its arguments.
type ToolCall struct {
	Name string `json:"name"`
	Args string `json:"args"`
}

// TurnText is the part of a digest that holds words. Old and forgotten turns lose it.
type TurnText struct {
	Prompt            string     `json:"prompt"`
	FinalAnswer       string     `json:"final_answer"`
	Calls             []ToolCall `json:"calls"`
	MidTurnMessages   []string   `json:"mid_turn_messages"`
	RejectionFeedback []string   `json:"rejection_feedback"`
	// Reply is the human's next prompt, and Correction whichever message found fault with the turn.
	Reply      string `json:"reply,omitempty"`
	Correction string `json:"correction,omitempty"`
}

// Bounded cuts t to what a team's pool keeps, since no reader of the pool's has made it.
func (t TurnText) Bounded() TurnText {
	cut := func(messages []string) (kept []string) {
		for _, message := range messages[:min(len(messages), MaxDigestCalls)] {
			kept = append(kept, Cut(message, MaxDigestChars))
		}
		return kept
	}
	bounded := TurnText{
		Prompt: Cut(t.Prompt, MaxDigestChars), FinalAnswer: Cut(t.FinalAnswer, MaxDigestChars),
		Reply: Cut(t.Reply, MaxDigestChars), Correction: Cut(t.Correction, MaxDigestChars),
		MidTurnMessages: cut(t.MidTurnMessages), RejectionFeedback: cut(t.RejectionFeedback),
	}
	for _, call := range t.Calls[:min(len(t.Calls), MaxDigestCalls)] {
		bounded.Calls = append(bounded.Calls, ToolCall{Cut(call.Name, MaxDigestArgChars), Cut(call.Args, MaxDigestArgChars)})
	}
	return bounded
}

// Digest is one turn folded without a model, already redacted.
type Digest struct {
	// ID derives from the client's own ids, so a fork or a moved file repeats it.
	ID string `json:"id"`
	TurnText

	ModelSteps     int    `json:"model_steps"`
	ToolCalls      int    `json:"tool_calls"`
	ToolErrors     int    `json:"tool_errors"`
	ToolRejections int    `json:"tool_rejections"`
	Retries        int    `json:"retries"`
	Compactions    int    `json:"compactions"`
	InputTokens    int    `json:"input_tokens"`
	OutputTokens   int    `json:"output_tokens"`
	Ended          Ending `json:"ended"`
	Model          string `json:"model"`
	Provider       string `json:"provider"`
	Headless       bool   `json:"headless"`
	// Followed says that the human has spoken again, so the turn can change no more.
	Followed bool `json:"followed"`
	// Corrected is the detector's mark, and Detector its version.
	Corrected bool      `json:"corrected"`
	Detector  int       `json:"detector"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}

// Messy reports whether the turn had a retry, a tool error or a compaction, or was cancelled or rejected.
func (d Digest) Messy() bool {
	return d.Retries+d.ToolErrors+d.Compactions+d.ToolRejections > 0 ||
		d.Ended == EndedInterrupted || d.Ended == EndedRejected
}

// Finished reports whether the agent has stopped work on the turn.
func (d Digest) Finished() bool { return d.Ended != "" || d.Followed }
