// Package correction tells, without a model, whether a message finds fault with the agent's last turn.
//
// A logistic model of the message's phrases (wording.go) gives the odds, and two things shift them.
// One is the agent's last words (answer.txt): a correction is likelier when the human cut in, and less
// so when the agent asked something. The other is the speech acts in the message (acts.go), whose
// patterns know the plain cases, in Chinese too, and see across more words than a phrase has.
//
// The model's examples, the patterns and their weights are all model-written. A correction that only
// states a fact, such as "the port is 8081", is often missed. So are languages other than English
// and Chinese, unless an error is pasted.
package correction

import "github.com/tacit-memory/tacit/domain"

const (
	// enough is the log odds of a correction.
	enough = 0.9
	// cueOdds is the log odds that a point of a cue's weight is worth.
	cueOdds = 0.35
	// In a message of up to plainTokens, a clear sign needs no second opinion.
	plainTokens = 18
	// People find fault first and explain afterwards, so the start of a message will do.
	messageChars = 600
)

// Detect reports whether e's message tells the agent that it got something wrong.
func Detect(e domain.Exchange) bool {
	e.Message = domain.Cut(e.Message, messageChars)
	tokens, agent := tokenise(e.Message), stanceOf(e.PreviousAnswer)
	meant := messageCues().meant(tokens)
	acts := weighActs(e, tokens, meant, agent)
	return len(tokens) <= plainTokens && acts >= clearSign || wording(meant)+cueOdds*(acts+agent.suspicion()) >= enough
}
