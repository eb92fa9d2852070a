package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

// tools joins the two reports of a call: an event that says how it went, and its output.
type tools struct {
	// reported says that this version writes such events.
	reported bool
	outcomes map[string]agent.Outcome
	// script is the exec call that is running. Its commands are reported under ids of their own.
	script string
}

var (
	exitCode = domain.LazyRegexp(`(?m)^(?:Exit code:|Process exited with code) (-?\d+)$`)
	// failureNoted matches the end of an output in JSON, which does not parse once its middle is cut.
	failureNoted = domain.LazyRegexp(`"metadata":\s*\{[^{}]*"exit_code":\s*-?[1-9]`)
)

func (p *parser) item(item *payload, fold *agent.Fold) {
	switch item.Type {
	case "function_call", "custom_tool_call":
		p.respond(fold)
		p.lastSaid = ""
		name := item.Name
		if strings.HasPrefix(item.Namespace, "mcp__") {
			name = strings.TrimSuffix(item.Namespace, "__") + "__" + name
		}
		if name == "exec" {
			p.tools.script = item.CallID
		}
		fold.Call(agent.Call{ID: item.CallID, Name: name, Input: item.Arguments.Text() + item.Input.Text()})
	case "function_call_output", "custom_tool_call_output":
		p.tools.output(item.CallID, item.Output.Text(), fold)
	}
}

func (p *parser) toolEnded(turnID, callID, status string, fold *agent.Fold) {
	if turnID != "" && p.turnID != "" && turnID != p.turnID {
		return // a command that outlived its turn
	}
	outcome := agent.Succeeded
	switch status {
	case "failed":
		outcome = agent.Failed
	case "declined":
		outcome = agent.Rejected
	}
	fold.Tally(outcome)
	if strings.HasPrefix(callID, "exec-") {
		callID = p.tools.script
	}
	if !p.tools.reported {
		p.tools.reported, p.tools.outcomes = true, map[string]agent.Outcome{}
	}
	p.tools.outcomes[strings.Clone(callID)] = max(p.tools.outcomes[callID], outcome) // or the key would keep its whole record
}

func (t *tools) output(callID, text string, fold *agent.Fold) {
	outcome, known := t.outcomes[callID]
	delete(t.outcomes, callID)
	if !known {
		outcome = t.judge(text)
		fold.Tally(outcome)
	}
	if output := gjson.Get(text, "output"); strings.HasPrefix(text, `{"output":`) && output.Type == gjson.String {
		text = output.Str
	}
	fold.Output(agent.Result{CallID: callID, Outcome: outcome, Text: text})
}

// judge reads the outcome off the output of a call that no event reported.
func (t *tools) judge(text string) agent.Outcome {
	head, _, _ := strings.Cut(text[:min(len(text), 300)], "Output:")
	code := exitCode().FindStringSubmatch(head)
	switch {
	case strings.HasPrefix(text, "aborted"):
		return agent.Stopped
	case strings.HasPrefix(text, "exec command rejected by user"), strings.HasPrefix(text, "patch rejected by user"):
		return agent.Rejected
	case strings.HasPrefix(text, "apply_patch verification failed"),
		code != nil && code[1] != "0" && !t.reported,
		strings.HasPrefix(text, `{"output":`) && failureNoted().MatchString(text[max(0, len(text)-300):]):
		return agent.Failed
	}
	return agent.Succeeded
}
