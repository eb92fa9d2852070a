package domain

import (
	"strings"
	"time"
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

var intentOpening = LazyRegexp(`(?i)^(?:(?:please|请)[\s,，]*)?(?:remember\s+that\b|remember\s*[:：]|#remember\b|记住)[\s:：,，]*`)

// Intents returns the requests to remember in e. One that ends at its opening words,
// as "remember:" does above a list, runs on to the next blank line.
func Intents(e Event) []Intent {
	if e.Role != RoleUser {
		return nil
	}
	var intents []Intent
	offset, fenced := 0, false
	for line := range strings.Lines(e.Text) {
		text, rest := strings.TrimSpace(line), e.Text[offset:]
		offset += len(line)
		if strings.HasPrefix(text, "```") {
			fenced = !fenced
		}
		if fenced || !intentOpening().MatchString(text) {
			continue
		}
		if Fact(text) == "" {
			text = paragraph(rest)
		}
		if Fact(text) != "" {
			intents = append(intents, Intent{ID: NewID("i", e.ID, text), EventID: e.ID, Text: text, State: IntentOpen})
		}
	}
	return intents
}

// Shortened returns e within MaxEventChars. Requests to remember are kept, wherever in a long message they stood.
func (e Event) Shortened() Event {
	if len(Cut(e.Text, MaxEventChars)) == len(e.Text) {
		return e
	}
	var kept strings.Builder
	for _, intent := range Intents(e) {
		if !strings.Contains(Cut(e.Text, MaxEventChars/2), intent.Text) {
			kept.WriteString("\n" + intent.Text)
		}
	}
	late := Cut(kept.String(), MaxEventChars/2)
	e.Text = Cut(e.Text, MaxEventChars-utf8.RuneCountInString(late)) + late
	return e
}

func paragraph(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			break
		}
		end += len(line)
	}
	return strings.TrimSpace(text[:end])
}

// Fact is what text asks to have remembered: text less any "remember that".
func Fact(text string) string {
	return intentOpening().ReplaceAllString(strings.TrimSpace(text), "")
}

var aboutOneself = LazyRegexp(`(?i)^(?:i (?:prefer|like|dislike|hate|want|always|never|do not|don't)\b|我(?:喜欢|不喜欢|偏好|习惯|希望))`)

// Verbatim turns the user's own words into a card without a model. What they say of
// their own taste, or want everywhere, is a preference; anything else is a fact that they vouch for.
func Verbatim(q Quote, global bool) Card {
	fact := Fact(q.Text)
	card := Card{
		Bucket: WorldUpdate, Title: fact, Fields: Fields{Source: string(RoleUser)},
		Quotes: []Quote{q}, Global: global, Origin: ByUser,
	}
	if global || aboutOneself().MatchString(fact) {
		card.Bucket, card.Fields = Preference, Fields{Who: string(RoleUser)}
	}
	if len(Cut(fact, MaxTitleChars)) < len(fact) {
		card.Body = fact
	}
	return card
}
