package llm

import (
	"unicode/utf8"
)

// Tokens estimates the tokens of text, on the high side for prose.
func Tokens(text string) int {
	ascii, other := 0, 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			ascii++
		} else {
			other++
		}
	}
	return (ascii*2+6)/7 + other
}

// Tokens estimates the input tokens of r.
func (r Request) Tokens() int {
	n := Tokens(r.System) + Tokens(string(encode(r.Tools))) + Tokens(r.Prompt)
	for _, round := range r.Rounds {
		n += round.Reply.tokens() + Tokens(round.Note)
		for _, result := range round.Results {
			n += Tokens(result)
		}
	}
	return n
}

func (r Reply) tokens() int {
	n := Tokens(r.Text)
	for _, call := range r.Calls {
		n += Tokens(call.Name) + Tokens(call.Arguments)
	}
	return n
}

// smallestContext is under that of any model with tools. A lower count is no sign of a full context.
const smallestContext = 2000

// truncated reports whether the provider's own count shows that it dropped part of r unasked:
// the count is far below the estimate, or a believable one has fallen within the turn.
func (r Request) truncated(reply Reply) bool {
	if reply.usage == nil {
		return false
	}
	counted, estimate := reply.usage.Input, r.Tokens()
	if counted >= smallestContext && counted < estimate/2 {
		return true
	}
	if len(r.Rounds) == 0 {
		return false
	}
	before := r.Rounds[len(r.Rounds)-1].Reply.usage
	return before != nil && counted < before.Input && before.Input <= 2*estimate
}
