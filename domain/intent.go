package domain

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// IntentState says how far an intent has got.
type IntentState string

// The states of an intent.
const (
	IntentOpen     IntentState = "open"
	IntentAnswered IntentState = "answered" // a card cites it
	IntentDeclined IntentState = "declined"
	IntentDeferred IntentState = "deferred" // the observer never answered, so the user is shown it
)

// Intent is a line in which the user asked for something to be remembered.
type Intent struct {
	ID             string      `json:"id"`
	PersonID       string      `json:"-"`
	ConversationID string      `json:"conversation_id"`
	EventID        string      `json:"event_id"`
	Text           string      `json:"text"`
	State          IntentState `json:"state"`
	CardID         string      `json:"card_id,omitempty"`
	Reason         string      `json:"reason,omitempty"` // for declining
	Turns          int         `json:"turns"`            // completed observer turns that left it open
	CreatedAt      time.Time   `json:"created_at"`
}

// Dismissal is the reason of an intent that the user, not the observer, let go.
const Dismissal = "dismissed by the user"

var intentOpening = LazyRegexp(`(?i)^(?:(?:please|请)[\s,，]*)?(?:remember\s+that\b|remember\s*[:：]|#remember\b|记住)[\s:：,，]*`)

// Intents returns the requests to remember in e, each with the lines that it runs on to.
func Intents(e Event) (intents []Intent) {
	for _, text := range e.requests {
		intents = append(intents, Intent{ID: NewID("i", e.ID, text), EventID: e.ID, Text: text, State: IntentOpen})
	}
	return intents
}

// requests yields where each request to remember starts in e, and its text.
func (e Event) requests(yield func(start int, text string) bool) {
	if e.Role != RoleUser {
		return
	}
	offset, fenced := 0, false
	for line := range strings.Lines(e.Text) {
		start := offset + len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
		offset, fenced = offset+len(line), fenced != isFence(line)
		if fenced || !intentOpening().MatchString(strings.TrimSpace(line)) {
			continue
		}
		if text := wholeRequest(e.Text[start:]); Fact(text) != "" && !yield(start, text) {
			return
		}
	}
}

const fence = "```"

func isFence(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), fence) }

// Shortened returns e within limit characters. Requests to remember are kept, wherever in a long message they stood.
func (e Event) Shortened(limit int) Event {
	if len(Cut(e.Text, limit)) == len(e.Text) {
		return e
	}
	var kept strings.Builder
	half := len(Cut(e.Text, limit/2))
	for start, text := range e.requests {
		if start >= half && kept.Len() < limit*utf8.UTFMax {
			kept.WriteString("\n" + text)
		}
	}
	if kept.Len() == 0 {
		e.Text = Cut(e.Text, limit)
		return e
	}
	late := Cut(kept.String(), limit/2)
	head := Cut(e.Text, limit-utf8.RuneCountInString(late)-len("\n"+fence))
	for start, text := range e.requests {
		if start >= len(head) {
			break
		} else if start >= half && start+len(text) > len(head) {
			head = head[:start] // a part of a request would say something else
		}
	}
	e.Text = Cut(withFenceClosed(head)+late, limit)
	return e
}

// withFenceClosed ends a code block that was cut short, since a request that follows would count as code.
func withFenceClosed(text string) string {
	open := false
	for line := range strings.Lines(text) {
		open = open != isFence(line)
	}
	if open {
		return text + "\n" + fence
	}
	return text
}

// wholeRequest returns the first line of text and those that its sentence is wrapped over. A line that
// only leads in, as "remember:" does above a list, runs on to the next blank line or request.
func wholeRequest(text string) string {
	end, last, leadsIn := 0, "", false
	for whole := range strings.Lines(text) {
		line := strings.TrimSpace(whole)
		if end == 0 {
			leadsIn = Fact(line) == "" || strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：")
		} else if line == "" || intentOpening().MatchString(line) || !leadsIn && !wraps(last, line) {
			break
		}
		end, last = end+len(whole), line
	}
	return strings.TrimSpace(text[:end])
}

// wrapColumn is the least length at which a line may have been broken for its width.
const wrapColumn = 60

var (
	qualifies = LazyRegexp(`^(?:(?i:unless|except|otherwise)\b|(?:because|but|or|nor|until|without|which|so that|as long as|instead of|rather than|not|never|only)\b` +
		`|(?:and (?:never|always|not|only|that)|even (?:if|when))\b|(?:if|when|before|after)\b[^,]*$|除非|除了|但|因为|否则)`)
	breaksOff  = LazyRegexp(`(?:\b(?:an?|the|our|my|every|each|and|or|but|of|to|for|with|from|at|is|are|must|should|always|never|unless|because|if|when|than)|、)$`)
	endsClause = LazyRegexp(`[.!?。！？]$`)
	opensAnew  = LazyRegexp(`^(?:now|also|then|next|and|ok|okay|please|thanks|thank|can|could|let'?s|go|fix|add|run|make|write|update|remove|show|check|commit|continue)\b|^(?:现在|然后|另外|请|帮)|[?？]$`)
	asksFirst  = LazyRegexp(`^(?:(?:[^.!?。！？]|[.!?][^\s?])*?(?:\S\?+(?:\s|$)|？|(?:吗|了没有?|(?:怎么|如何)\p{Han}{1,2})$)|了[。！]?$)`)
	readsOn    = LazyRegexp(`^[^?？]*\? +[a-z][^?？]*$`)
	asksAssent = LazyRegexp(`(?i)^(?:please|请)|[,，]\s*(?:ok|okay|alright|got it|please|will you|好吗|好不好|行吗|可以吗|知道了?吗)[?？]`)
)

// wraps reports whether next carries on the sentence of line, and is no request of its own.
func wraps(line, next string) bool {
	first, _ := utf8.DecodeRuneInString(next)
	switch {
	case isFence(next):
		return false
	case breaksOff().MatchString(line), qualifies().MatchString(next) && !strings.HasSuffix(next, "?"):
		return true
	case endsClause().MatchString(line), opensAnew().MatchString(next):
		return false
	}
	return strings.HasSuffix(line, ",") || strings.HasSuffix(line, "，") ||
		unicode.IsLower(first) && (utf8.RuneCountInString(line) >= wrapColumn || strings.HasSuffix(next, "."))
}

// Question reports whether the intent's first sentence asks something, other than for assent.
// A mark that the sentence reads on from, as in "empty? returns a boolean", asks nothing.
func (i Intent) Question() bool {
	return asksFirst().MatchString(Fact(i.Text)) && !asksAssent().MatchString(i.Text) && !readsOn().MatchString(i.Text)
}

// Fact is what text asks to have remembered: text less any "remember that".
func Fact(text string) string {
	return intentOpening().ReplaceAllString(strings.TrimSpace(text), "")
}
