package correction

import "strings"

// stance is where the agent's last words left the conversation.
type stance int

const (
	explaining stance = iota
	asking            // the human's turn is an answer, and "no" or a complaint may be just that
	offering          // work was handed over, with a question about what comes next
	delivering        // work was handed over, so trouble reported now is trouble with it
	working           // the human cut in, which people mostly do to change the course
)

const answerBytes = 400

// suspicion is how much likelier a correction is after s, in the units of a cue's weight.
func (s stance) suspicion() float64 {
	return [...]float64{explaining: 0.5, asking: -1, offering: 0, delivering: 0.5, working: 2}[s]
}

func stanceOf(answer string) stance {
	answer = lastWords(answer)
	lastLine := answer[strings.LastIndexByte(answer, '\n')+1:]
	lastParagraph := answer[strings.LastIndex(answer, "\n\n")+1:]
	delivered := answer == "" || says(answer, "delivering")
	switch {
	case asks(lastParagraph):
		if delivered {
			return offering
		}
		return asking
	case strings.HasSuffix(answer, ":"), strings.HasSuffix(answer, "："), says(lastLine, "working") && !says(lastLine, "waiting"):
		return working
	case delivered:
		return delivering
	case asks(answer):
		return asking
	}
	return explaining
}

func lastWords(answer string) string {
	answer = strings.TrimSpace(answer)
	return answer[max(len(answer)-answerBytes, 0):]
}

func asks(text string) bool { return strings.ContainsAny(text, "?？") }

func says(text, act string) bool {
	for found := range answerCues().find(tokenise(text)) {
		if found.act == act {
			return true
		}
	}
	return false
}
