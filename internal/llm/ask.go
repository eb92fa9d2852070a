package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrInvalidAnswer means that the answer was unusable even after the one request to repair it.
var ErrInvalidAnswer = errors.New("the model's answer is not valid")

// Question is one request whose answer has a schema.
type Question struct {
	Caller
	System string
	Prompt string
	// Answer is offered as the only tool.
	Answer Tool
}

// Ask returns the model's answer to q and the id of the run that gave it. An answer must be a
// JSON object that has the schema's required keys, fits T and, if T has a method
// Validate() error, passes it. An invalid one gets one repair request, then ErrInvalidAnswer.
func Ask[T any](ctx context.Context, model Model, q Question) (answer T, runID string, err error) {
	req := Request{
		Caller: q.Caller, Tools: []Tool{q.Answer}, Prompt: q.Prompt, LowEffort: true,
		System: fmt.Sprintf("%s\n\nAnswer by calling %s, once.", q.System, q.Answer.Name),
	}
	for range 2 {
		reply, err := model.Complete(ctx, req)
		if err != nil {
			return answer, runID, err
		}
		runID = reply.RunID
		candidate, fault := decode[T](reply, q.Answer)
		if fault == nil {
			return candidate, runID, nil
		}
		repair := fmt.Sprintf("That answer is not valid: %v. Call %s again with valid JSON arguments.", fault, q.Answer.Name)
		round := Round{Reply: reply, Results: slices.Repeat([]string{repair}, len(reply.Calls))}
		if len(reply.Calls) == 0 {
			round.Note = repair
		}
		req.Rounds = []Round{round}
	}
	return answer, runID, ErrInvalidAnswer
}

func decode[T any](reply Reply, tool Tool) (answer T, err error) {
	text := embeddedJSON(reply.Text)
	if len(reply.Calls) > 0 {
		text = reply.Calls[0].Arguments
	}
	var keys map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &keys); err != nil || keys == nil {
		return answer, errors.New("it is not a JSON object")
	}
	for _, name := range tool.Parameters.Required {
		if _, ok := keys[name]; !ok {
			return answer, fmt.Errorf("%q is missing", name)
		}
	}
	if err := json.Unmarshal([]byte(text), &answer); err != nil {
		return answer, err
	}
	if checked, ok := any(&answer).(interface{ Validate() error }); ok {
		return answer, checked.Validate()
	}
	return answer, nil
}

// embeddedJSON returns the outermost braces of text, without the prose or code fence around them.
func embeddedJSON(text string) string {
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')
	if start < 0 || end < start {
		return ""
	}
	return text[start : end+1]
}
