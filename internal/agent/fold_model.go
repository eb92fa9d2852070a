package agent

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/jsonscan"
)

// Step is the cost of one response of the model. Steps with one ID count once, at their highest figures.
type Step struct {
	ID                        string
	Model                     string
	InputTokens, OutputTokens int
}

// Call is the model's use of a tool. Input is JSON or plain text.
type Call struct {
	ID, Name, Input string
}

// Outcome says how a tool call went.
type Outcome int

// A call that was Stopped while it ran is neither an error nor a rejection.
const (
	Succeeded Outcome = iota
	Failed
	Rejected
	Stopped
)

// Result is what came of a Call. Feedback is what the human typed when rejecting it.
type Result struct {
	CallID   string
	Outcome  Outcome
	Text     string
	Feedback string
	// Structured says that Text is a JSON object or list of the record.
	Structured bool
}

type pendingCall struct {
	tool string
	own  bool
}

// Respond says that what follows is part of the model's response with this id.
func (f *Fold) Respond(id string) {
	if f.tentative != nil && !f.Subagent {
		f.open(f.tentative, "")
	}
	if t, id := f.current(), label(id); id == "" || id != t.response {
		t.response, t.called, t.said, t.refused = id, false, nil, false
		f.End("")
	}
}

// Count adds a step to the turn.
func (f *Fold) Count(step Step) {
	step.ID, step.Model = label(step.ID), f.reader.Name(step.Model)
	f.current().count(step)
}

// Say is text of the model's.
func (f *Fold) Say(text string) {
	said, t := &block{raw: text}, f.current()
	f.emit(domain.Event{Role: domain.RoleAssistant, Kind: domain.EventText}, "", said)
	if t.lastSaid = said; len(t.said) < domain.MaxDigestCalls {
		if len(f.record.data) > readBuffer { // which said would keep in memory
			said = &block{text: said.cut(f.reader, f.reader.Digest.AnswerChars), scrubbed: true}
		}
		t.said = append(t.said, said)
	}
}

// Call records a tool call. One of Tacit's own is counted, but neither it nor its result is kept.
func (f *Fold) Call(call Call) {
	pending := pendingCall{tool: f.reader.Name(call.Name), own: IsOwnCall(call.Name, call.Input)}
	if f.calls == nil {
		f.calls = map[string]pendingCall{}
	}
	f.calls[label(call.ID)] = pending

	input := &block{scrubbed: true}
	if !pending.own {
		input = &block{raw: call.Input, isJSON: isJSON(call.Input)}
		f.emit(domain.Event{Role: domain.RoleAssistant, Kind: domain.EventToolCall, Tool: pending.tool}, call.ID, input)
	}
	t := f.current()
	t.ToolCalls++
	t.called = true
	f.End("")
	if t == f.turn && len(t.Calls) < f.reader.Digest.Calls {
		t.Calls = append(t.Calls, domain.ToolCall{Name: pending.tool, Args: input.cut(f.reader, f.reader.Digest.ArgumentChars)})
	}
}

// isJSON reports whether text is an object, a list or a string, whose escapes could disguise a secret or a tag.
func isJSON(text string) bool {
	if text = strings.TrimSpace(text); text == "" || !strings.ContainsAny(text[:1], `{["`) {
		return false
	}
	_, depth := jsonscan.ClosingBracket([]byte(text), 0) // as if within one more list
	return depth-1 <= MaxRecordDepth && gjson.Valid(text)
}

// Result records what came of a call.
func (f *Fold) Result(result Result) {
	f.Tally(result.Outcome)
	f.Output(result)
	if result.Feedback != "" {
		t := f.current()
		t.RejectionFeedback = keep(t.RejectionFeedback, f.remark(result.Feedback, true))
	}
}

// Tally is the half of Result that counts, for a client that reports outcome and output apart.
func (f *Fold) Tally(outcome Outcome) {
	switch t := f.current(); outcome {
	case Failed:
		t.ToolErrors++
	case Rejected:
		t.ToolRejections++
		t.refused = true
	}
}

// Output is the half of Result that keeps the text.
func (f *Fold) Output(result Result) {
	id := label(result.CallID)
	call := f.calls[id]
	delete(f.calls, id)
	event := domain.Event{Role: domain.RoleTool, Kind: domain.EventToolResult, Tool: call.tool}
	switch {
	case call.own, result.Outcome == Rejected, result.Outcome == Stopped:
		return
	case result.Outcome == Failed:
		event.Kind = domain.EventToolError
	}
	f.emit(event, result.CallID, &block{raw: result.Text, isJSON: result.Structured})
}

// Retries says that the turn has had at least n requests sent again.
func (f *Fold) Retries(n int) {
	t := f.current()
	t.Retries = max(t.Retries, n)
}

// Compact notes a compaction. One that the user asked for belongs to no turn.
func (f *Fold) Compact(automatic bool) {
	if !f.Subagent && f.at.After(f.Compacted) {
		f.Compacted = f.at
	}
	if automatic {
		f.current().Compactions++
	}
}

// Answered ends the turn with the current response, unless that called a tool.
func (f *Fold) Answered() {
	if !f.current().called {
		f.End(domain.EndedCompleted)
	}
}

// End says how the turn ended. A later response opens it again.
func (f *Fold) End(ending domain.Ending) {
	t := f.current()
	t.Ended, t.EndedAt = ending, f.at
	if ending == "" {
		t.EndedAt = time.Time{}
	}
}
