package llm

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
)

// dialect is what an endpoint has shown it needs. The zero value is the plain request.
type dialect struct {
	completionTokens bool
	effort           effortRule
}

type effortRule int

const (
	effortAsWanted effortRule = iota
	effortNone
	effortOmitted
)

// adjust changes d to meet a refusal, and reports whether that is worth another request.
// Each change goes one way, so the requests end.
func (d *dialect) adjust(f failure) bool {
	switch {
	case f.status != http.StatusBadRequest && f.status != http.StatusUnprocessableEntity, errors.Is(f.err(), ErrTooLarge):
		return false
	case !d.completionTokens && f.says("max_tokens"):
		d.completionTokens = true
	case d.effort != effortOmitted && f.says("reasoning_effort", "reasoning effort", "reasoning.effort", "reasoningeffort", "thinking"):
		d.effort++
	default:
		return false
	}
	return true
}

type chatMessage struct {
	Role       string `json:"role"`
	Content    string `json:"content"`
	ToolCallID string `json:"tool_call_id,omitempty"`
}

type chatTool struct {
	Type     string `json:"type"`
	Function Tool   `json:"function"`
}

func (e *endpoint) body(req Request, d dialect) []byte {
	fields := map[string]json.RawMessage{"model": encode(e.cfg.Model), "messages": encode(messages(req))}
	if len(req.Tools) > 0 {
		tools := make([]chatTool, len(req.Tools))
		for i, tool := range req.Tools {
			tools[i] = chatTool{"function", tool}
		}
		fields["tools"] = encode(tools)
	}
	if d.completionTokens {
		fields["max_completion_tokens"] = encode(e.cfg.OutputTokens)
	} else {
		fields["max_tokens"] = encode(e.cfg.OutputTokens)
	}
	switch {
	case d.effort == effortOmitted:
	case d.effort == effortNone:
		fields["reasoning_effort"] = encode("none")
	case e.cfg.ReasoningEffort != "":
		fields["reasoning_effort"] = encode(e.cfg.ReasoningEffort)
	case req.LowEffort:
		fields["reasoning_effort"] = encode("low")
	}
	maps.Copy(fields, e.extra)
	return encode(fields)
}

func messages(req Request) []json.RawMessage {
	list := []json.RawMessage{
		encode(chatMessage{Role: "system", Content: req.System}),
		encode(chatMessage{Role: "user", Content: req.Prompt}),
	}
	for _, round := range req.Rounds {
		list = append(list, round.Reply.replay)
		said := round.Note
		if round.Reply.written {
			said = round.text()
		} else {
			for i, call := range round.Reply.Calls {
				list = append(list, encode(chatMessage{Role: "tool", Content: round.Results[i], ToolCallID: call.id}))
			}
		}
		if said != "" {
			list = append(list, encode(chatMessage{Role: "user", Content: said}))
		}
	}
	return list
}
