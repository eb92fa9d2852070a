package observer

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
)

// briefChars is the most that an agent can say without it being worth a call by itself.
const briefChars = 200

// The patterns decide what is searched for and which part of a long text is shown, where a false match costs little.
var (
	// statesFact matches the way people word rules, choices, changes and facts about their project.
	statesFact = domain.LazyRegexp(`(?im)\b(?:always|never|prefer\w*|rather|instead|because|must|should(?:n't| not)|do not|don'?t|avoid|stop \w+ing` +
		`|from now on|going forward|in (?:the )?future|next time|every time|each time|whenever|(?:before|after) (?:you|every|each|\w+ing)|by default` +
		`|decid\w+|decision|chose|agreed|go(?:ing)? with|stick (?:to|with)|switch\w*|migrated|moved|renamed|replaced|upgraded|deprecated` +
		`|no longer|any ?more|(?:is|are) now|as of|turns out|convention|policy|rule|remember|note that|keep in mind|fyi|heads up|make sure` +
		`|i (?:like|love|hate|dislike|use|usually)|we(?:'re|'ll|'ve)?|our|let'?s use|only use)\b` +
		`|^(?:use|no[,.]|actually)|^(?:the|my|this) [^?\n]{2,60} (?:is|are|lives?|runs?|uses?|needs?) [^?\n]+$` +
		`|以后|今后|总是|一律|每次|永远|不要|别用|必须|决定|改用|改成|换成|迁移|不再|因为|喜欢|习惯|偏好|我们|约定|注意`)
	// statesFinding matches an agent explaining a choice or a cause.
	statesFinding = domain.LazyRegexp(`(?i)\b(?:root cause|caused by|the (?:cause|culprit|fix|problem|issue) (?:is|was)|turns out|workaround|gotcha` +
		`|decided|decision|chose|went with|trade-?offs?|instead of|because)\b|原因|根因|决定|因为`)
)

// firstFinding returns how many characters of text come before the agent explains something, or 0 if it does not.
func firstFinding(text string) int {
	if at := statesFinding().FindStringIndex(text); at != nil {
		return utf8.RuneCountInString(text[:at[0]])
	}
	return 0
}

// firstFault is firstFinding for the word in a tool's output that says what went wrong.
// It runs on every long result, where a regular expression would be slow.
func firstFault(text string) int {
	before := strings.ToLower(text)
	whole := len(before)
	for _, word := range []string{"error", "fail", "panic", "fatal", "exception", "denied", "not found", "cannot", "undefined"} {
		before, _, _ = strings.Cut(before, word)
	}
	if len(before) == whole {
		return 0
	}
	return utf8.RuneCountInString(before)
}

// empty reports whether b is only routine: tool use that went well, the agent's brief
// remarks on it and, in live use, the user telling it to go on.
func (b batch) empty() bool {
	asks := func(e domain.Event) bool { return said(e) && strings.ContainsAny(e.Text, "?？") }
	// After a question, a bare "yes" is a decision.
	asked := b.Before != nil && asks(*b.Before) || slices.ContainsFunc(b.Events, asks)
	return !slices.ContainsFunc(b.Events, func(e domain.Event) bool {
		switch {
		case e.Text == "" || e.Kind == domain.EventToolCall || e.Kind == domain.EventToolResult:
			return false
		case e.Role == domain.RoleUser:
			return b.conversation.History || asked || !domain.Continuation(e.Text, domain.ContinuationWords)
		case e.Kind == domain.EventText:
			return utf8.RuneCountInString(e.Text) > briefChars || statesFinding().MatchString(e.Text)
		}
		return true
	})
}
