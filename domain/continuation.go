package domain

import "strings"

// ContinuationWords is the most words of a continuation, unless the user sets another number.
const ContinuationWords = 6

var (
	goOn = LazyRegexp(`^(?:continue|go ahead|go on|go for it|carry on|keep going|keep at it|proceed|resume|next|do it|go|lgtm` +
		`|okay|ok|k|yes|yeah|yep|yup|y|sure|alright|all right|sounds good|looks good|good|great|fine|perfect|thanks|thank you)(?: |$)` +
		`|^(?:继续|好的|好|可以|是的|对|行|嗯|没问题|接着|开始)`)
	// What may follow without asking for anything new.
	goOnFiller = LazyRegexp(`^(?:please|pls|and|then|now|just|do|with|on|it|that|this|them|those|so|all|both|the|your|plan|rest|work|working` +
		`|task|step|one|from|where|you|we|were|left|off|as|planned|before|let|lets|s|me|to|is|works|for|finish|up|ahead|there|here|going)(?: |$)` +
		`|^(?:吧|啊|呀|了|的|请|做|干|执行|下去|下一步|就这样|谢谢)`)
)

// Continuation reports whether a prompt of at most maxWords only tells the agent to go on.
func Continuation(prompt string, maxWords int) bool {
	const longWord = 32
	if len(Cut(prompt, maxWords*longWord)) < len(prompt) {
		return false
	}
	rest := Normalise(prompt)
	for _, polite := range []string{"please ", "请"} {
		rest = strings.TrimPrefix(rest, polite)
	}
	if len(strings.Fields(prompt)) > maxWords || !goOn().MatchString(rest) {
		return false
	}
	for rest != "" {
		n := max(len(goOn().FindString(rest)), len(goOnFiller().FindString(rest)))
		if n == 0 {
			return false
		}
		rest = strings.TrimSpace(rest[n:])
	}
	return true
}
