package observer

import (
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// A match costs a call, while a fact that the patterns miss is only read later. So they take plain statements alone.
var (
	// statesNothing matches a question, a supposition, and the idioms that look like rules.
	statesNothing = domain.LazyRegexp(`(?i)[?？吗呢]$|^(?:(?:ok|okay|so|and|but|also)\W+)*(?:what|why|how|where|which|who|if|maybe|can|could|should|would|is|are|does|did|do (?:we|you|i))\b` +
		`|\bnever ?(?:mind|seen|heard|used|had|got|said|asked|did|done|been)\b`)
	// statesPlainly matches a rule, a preference, a decision or a changed fact.
	statesPlainly = domain.LazyRegexp(`(?i)\b(?:from (?:now|here) on|going forward|for future reference|as a (?:general )?rule|keep in mind` +
		`|(?:our|the|team) (?:convention|policy|rule) is|in this (?:repo|repository|project|codebase),? (?:we|always|never|use)|(?:don'?t|do not) ever` +
		`|i (?:prefer|(?:always|never) (?:use|want))|(?:we|i)(?:'ve| have)? (?:decided|agreed|chose|settled on)` +
		`|(?:we'?re|we are) going with|(?:we'll|let'?s) (?:go with|stick (?:to|with))` +
		`|we(?:'ve| have)?(?: just)? (?:switched|migrated|moved|upgraded|renamed)|we (?:no longer|now use)|ha(?:s|ve)(?: been)? (?:moved|migrated|renamed) to)\b` +
		`|(?:^|[,;:] )(?:(?:please|also|and|but|you (?:must|should)) )*(?:always|never) (?:[a-z]*[a-ce-rt-z]|add|build|send|read|pass)\b` +
		`|(?:^|[,;:] )(?:we (?:always|never|only use|use|don'?t use|do not use)|next time|in (?:the )?future|(?:whenever|every time|each time) you|fyi|heads up)\b|^decision:` +
		`|(?:^|[,;:] )(?:please )?(?:(?:don'?t|do not) use|(?:stop|avoid) using|use [^,]{1,40}(?: instead of| rather than|, not|, never)|note that|i (?:hate|dislike|usually))\b` +
		`|\b(?:(?:we|you) (?:should|must)|(?:sure|you|remember) to) (?:always|never)\b|\bnow (?:lives|runs on|listens on)\b|^our [^,]{2,40} (?:is|are|lives?|runs?|uses?)\b` +
		`|不要用|别用|以后(?:都|请|不要|别|一律|统一)|今后|从现在(?:开始|起)|一律|永远(?:不要|别)|不再使用|我们(?:决定|约定|统一|改用|已经?(?:迁移|改用|换))|我(?:更喜欢|偏好|习惯)`)
	// namesCause matches an agent that has got to the bottom of a failure.
	namesCause = domain.LazyRegexp(`(?i)\b(?:root cause|culprit|workaround)(?: is\b| was\b|:)|根因是|根本原因是`)
)

// promising reports whether a live batch is likely to yield a card, and so should be read now.
// What the agent found out waits for the end of its turn, when the outcome is known.
func (b batch) promising() bool {
	ended := len(b.Turns) == 0 || b.Turns[len(b.Turns)-1].Ended != ""
	return len(b.Intents) > 0 || ended && b.solvesFailure() ||
		slices.ContainsFunc(b.Events, func(e domain.Event) bool { return e.Role == domain.RoleUser && worthACall(e.Text) })
}

// solvesFailure reports whether a turn's last failure was followed by a call that worked, or the agent names a cause.
func (b batch) solvesFailure() bool {
	solved := map[string]bool{} // by the id of each turn that had a failure
	for _, e := range b.Events {
		switch _, failed := solved[e.TurnID]; {
		case e.Kind == domain.EventToolError:
			solved[e.TurnID] = false
		case e.Kind == domain.EventToolCall && failed:
			solved[e.TurnID] = true
		case said(e) && namesCause().MatchString(e.Text):
			return true
		}
	}
	return slices.ContainsFunc(b.Turns, func(turn domain.Turn) bool { return solved[turn.ID] })
}

// worthACall reports whether a sentence of a human's message plainly states something that will last.
func worthACall(message string) bool {
	return slices.ContainsFunc(sentences(strings.ReplaceAll(message, "’", "'")), func(sentence string) bool {
		sentence = strings.Trim(sentence, "-* \t\r\n")
		return statesPlainly().MatchString(sentence) && !statesNothing().MatchString(sentence)
	})
}
