package steering

import (
	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
)

const improveInstructions = `You rewrite a developer's draft prompt for a coding agent, so that the agent gets it right the first time.

Check the draft for:
- goal: what should be true when the work is done
- context: facts that the agent cannot find by itself
- scope: what to touch and what to leave
- constraints: tools, conventions and limits
- output format: what the answer should look like
- efficiency: whatever spares the agent a search or a second attempt

Add only what is missing and matters. The agent already knows the latest turns and can read the code. Take facts from the draft and those turns alone; where a needed fact is unknown, leave a short [placeholder]. Keep the developer's intent, voice and language, and all their code, names and paths exactly. The patterns are what their prompts tend to lack; follow their style rules, and heed why they rejected earlier rewrites.

If the draft needs nothing, say that it is already complete. Never answer the draft or carry it out.

` + dataNotice

type improvement struct {
	Improved    string   `json:"improved_prompt"`
	Explanation string   `json:"explanation"`
	Complete    bool     `json:"already_complete"`
	Patterns    []string `json:"patterns"`
}

func improveQuestion(personID string) llm.Question {
	return llm.Question{
		Caller: llm.Caller{PersonID: personID, Purpose: domain.ForImproving, Demand: domain.UserAsked}, System: improveInstructions,
		Answer: llm.Tool{Name: "rewrite", Description: "Record the rewritten prompt.", Parameters: llm.Object(
			llm.Required("improved_prompt", llm.String("The whole prompt, ready to send. Empty if the draft is already complete.")),
			llm.Required("explanation", llm.String("What changed and why, in one or two sentences.")),
			llm.Optional("already_complete", llm.Boolean("True if the draft needs nothing.")),
			llm.Optional("patterns", llm.Array("The kinds of the listed patterns that this rewrite mends.", llm.String(""))),
		)},
	}
}

// used returns the offered patterns that the model named, or all of them if it did not say.
func (a improvement) used(offered []domain.Pattern) []string {
	kinds, named := []string{}, map[string]bool{}
	for _, kind := range a.Patterns {
		named[domain.PatternKind(kind)] = true
	}
	for _, p := range offered {
		if a.Patterns == nil || named[p.Kind] {
			kinds = append(kinds, p.Kind)
		}
	}
	return kinds
}
