package steering

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
)

const analysisInstructions = `You study one turn between a developer and a coding agent, to learn what this developer expects but leaves unsaid. Your findings later become standing notes for the agent, so that the developer need not repeat themselves.

Find the gap, if there is one, between what the prompt said and what the developer wanted. A correction is the best evidence: it says what they wanted. Tool calls show where the agent had to guess, search or redo work.

Two findings are usually false:
- Do not blame a terse prompt for context that the agent already had. If the turn before makes its meaning plain, it was enough.
- Do not blame the prompt for work that was long but went well. Many steps, a failing test on the way to a fix, or a provider's retry are no fault of the prompt.
A prompt may hold pasted text, an editor's selection or the agent's own plan; those are not the developer's words.
If no better prompt would have changed the outcome, report no problems. That is a common and useful answer.

Report at most 3 problems, the costliest first. Be concrete: "wanted the existing helper reused, not a new one", not "was vague". Use one of these kinds where it fits, so that they add up over time:
missing_context (a fact only the developer knew), unclear_goal, unclear_scope (how much or how little to touch), missing_constraint (a tool, convention or limit), missing_verification (how to check the work), unclear_format (the shape or length of the answer), wrong_assumption (the prompt said something untrue), too_many_tasks.

The improved prompt is what the developer could have typed: in their voice and language, as short as will do, with only facts found in the records.

` + dataNotice

func analysisQuestion(caller llm.Caller) llm.Question {
	return llm.Question{Caller: caller, System: analysisInstructions, Answer: llm.Tool{
		Name: "report", Description: "Record the analysis of this turn.",
		Parameters: llm.Object(
			llm.Required("problems", llm.Array("Empty if the prompt was not at fault.", llm.Object(
				llm.Required("kind", llm.String("In snake_case.")),
				llm.Required("severity", llm.String("What it cost.", string(domain.SeverityLow), string(domain.SeverityMedium), string(domain.SeverityHigh))),
				llm.Required("what", llm.String("What the developer wanted and did not say, in one sentence.")),
				llm.Required("why", llm.String("What in the records shows it, in one sentence.")),
			))),
			llm.Required("improved_prompt", llm.String("Empty if there are no problems.")),
			llm.Required("explanation", llm.String("The lesson of this turn, in one or two sentences.")),
		),
	}}
}

// analysis writes a turn, after the one before it if there is one.
func (b *brief) analysis(cfg config.Steering, promptChars int, trigger domain.Trigger, before []domain.MarkedTurn, turn domain.MarkedTurn) {
	for _, previous := range before {
		b.exchange("turn_before", previous, cfg.ContextChars)
		if trigger == domain.TriggerGood {
			b.record("turn_before_counts", counts(previous.Digest), domain.MaxDigestChars)
		}
	}
	b.group("turn", func() {
		b.record("prompt", turn.Prompt, promptChars)
		b.record("counts", counts(turn.Digest), domain.MaxDigestChars)
		var calls []string
		for _, call := range turn.Calls[:min(len(turn.Calls), cfg.AnalysedCalls)] {
			calls = append(calls, b.clip(call.Name+" "+call.Args, cfg.CallChars))
		}
		b.list("tool_calls", calls)
		b.record("answer", turn.FinalAnswer, cfg.AnswerChars)
	})
	b.record("correction", turn.Complaint(), cfg.CorrectionChars)
	switch {
	case trigger == domain.TriggerGood:
		b.WriteString("The turn before went badly and this one went well. In the explanation, say what the developer supplied " +
			"this time that the agent could take for granted from now on, or that there is nothing of the kind. This prompt needs no problems found.")
	case turn.Complaint() != "":
		b.WriteString("The developer then seems to have corrected the agent. What did they expect that the prompt did not say? " +
			"If the message only moves on to new work, report no problems.")
	default:
		b.WriteString("Would a different prompt have made this turn go better?")
	}
}

func counts(d domain.Digest) string {
	return fmt.Sprintf("%d model steps, %d tool calls, %d tool errors, %d rejected by the developer, %d retries, %d compactions; ended: %s",
		d.ModelSteps, d.ToolCalls, d.ToolErrors, d.ToolRejections, d.Retries, d.Compactions,
		strings.ReplaceAll(string(cmp.Or(d.Ended, "not yet")), "_", " "))
}
