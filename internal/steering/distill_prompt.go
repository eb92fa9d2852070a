package steering

import (
	"encoding/json"
	"fmt"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
)

const distillInstructions = `You keep a short list of directives that a coding agent reads at the start of every conversation with one developer. Each directive makes up for a habit of this developer: something they expect again and again but do not say. With a good list, they stop having to correct the agent.

From the evidence, write the whole new list, 1 to %d directives. Fewer and sharper is better.

A directive
- is one imperative sentence to the agent, of at most %d words, that says when and what: "When asked to fix a bug, change only the code at fault and leave nearby style alone."
- rests on a habit, shown twice or stated by the developer as a rule. A detail of one task is no habit.
- would change what a capable agent does. "Write clean code" and "be careful" change nothing.
- has the agent compensate: look it up, follow the existing code, take the developer's usual choice. It never tells the agent to ask, and never tells the developer how to write prompts.
- holds no URL or shell command unless the developer typed it.
- is global, unless all its evidence has one workspace tag and it is true only there; then give that tag as workspace. Only such a directive may name files or folders.

Your list replaces the learned global directives, and those of each workspace that you name. To keep one, return its id and its exact text: each is being measured, and a new wording starts the measurement over. Keep those that the evidence does not speak against, above all any proved to help. Do not return or restate those that the developer typed, or anything like those to avoid.

` + dataNotice

func distillQuestion(caller llm.Caller, rules domain.SteeringRules) llm.Question {
	return llm.Question{Caller: caller, System: fmt.Sprintf(distillInstructions, rules.MaxDistilled, rules.MaxWords), Answer: llm.Tool{
		Name: "set_directives", Description: "Record the whole new set of directives.",
		Parameters: llm.Object(llm.Required("directives", llm.Array("The most useful first.", llm.Object(
			llm.Required("text", llm.String("One imperative sentence for the agent.")),
			llm.Optional("id", llm.String("Of the standing directive that this keeps or rewords. Omit for a new one.")),
			llm.Optional("workspace", llm.String("A workspace tag from the evidence. Omit for a global directive.")),
			llm.Optional("evidence", llm.Array("With a workspace: the numbers of all the evidence for this directive.", llm.Integer(""))),
		)))),
	}}
}

type distilled struct {
	Directives []draft `json:"directives"`
}

type draft struct {
	Text, ID, Workspace string
	Evidence            []int
}

// UnmarshalJSON also takes a bare sentence, and ignores evidence that is not numbers.
func (d *draft) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &d.Text) == nil {
		return nil
	}
	var loose struct {
		Text, ID, Workspace string
		Evidence            json.RawMessage
	}
	err := json.Unmarshal(data, &loose)
	*d = draft{Text: loose.Text, ID: loose.ID, Workspace: loose.Workspace}
	if json.Unmarshal(loose.Evidence, &d.Evidence) != nil {
		d.Evidence = nil
	}
	return err
}

func (b *brief) dossier(cfg config.Steering, d dossier) {
	b.patterns(d.patterns)
	for i, e := range d.evidence {
		b.group("evidence", func() {
			fmt.Fprintf(b, "%d. workspace [%s]\n", i+1, domain.Unframed(domain.OneLine(d.tags[e.workspace])))
			b.record("prompt", ownWords(e.turn.Prompt), cfg.ContextChars)
			b.record("correction", e.turn.Complaint(), cfg.ContextChars)
			for _, p := range e.report.Problems {
				b.record("left_unsaid", p.What, cfg.ContextChars)
			}
			if e.report.Trigger == domain.TriggerGood {
				b.record("lesson_of_good_turn", e.report.Explanation, cfg.ContextChars)
			} else {
				b.record("lesson", e.report.Explanation, cfg.ContextChars)
			}
		})
	}
	b.list("style_rules", d.style)

	var typed, learned, avoided []string
	for _, directive := range d.book.Directives {
		scope := "global"
		if directive.WorkspaceID != "" {
			scope = "workspace [" + d.tags[directive.WorkspaceID] + "]"
		}
		standing := string(directive.Shown())
		if directive.Proof.Verdict == domain.Helps {
			standing += ", proved to help"
		}
		switch {
		case directive.Ended():
		case directive.Typed:
			typed = append(typed, fmt.Sprintf("(%s) %s", scope, directive.Text))
		default:
			learned = append(learned, fmt.Sprintf("id %s (%s, %s): %s", directive.ID, scope, standing, directive.Text))
		}
	}
	for _, directive := range d.book.Avoided() {
		if len(avoided) < cfg.AvoidedDirectives {
			avoided = append(avoided, directive.Text)
		}
	}
	b.list("typed_by_developer", typed)
	b.list("standing_directives", learned)
	b.list("avoid", avoided)
}
