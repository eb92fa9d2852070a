package observer

import (
	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
)

// replyTokens is a guess at the length of the model's reply to a batch.
const replyTokens = 200

// Estimate adds up what observing old history would cost if every batch took one request.
// Give it a conversation's events in order, then End it, then go on to the next.
type Estimate struct {
	Config config.Observer
	Calls  int
	// InputTokens leaves out the related cards, which are not known yet.
	InputTokens, OutputTokens int

	pending []domain.Event
	records int
}

// Add takes the next events of a conversation.
func (e *Estimate) Add(events ...domain.Event) {
	for _, event := range events {
		if len(e.pending) == 0 || e.pending[len(e.pending)-1].Line != event.Line {
			if e.records == e.Config.BatchRecords {
				e.End()
			}
			e.records++
		}
		event.Seq = len(e.pending) + 1
		e.pending = append(e.pending, event)
	}
}

// End counts the conversation's last batch.
func (e *Estimate) End() {
	b := batch{conversation: domain.Conversation{History: true}}
	b.Events, e.pending, e.records = e.pending, nil, 0
	if b.empty() {
		return
	}
	t := (&Observer{}).newTurn(b, domain.Attempt{})
	t.request.Prompt = t.prompt(nil, t.catalogue.fit(e.Config.DetailChars))
	e.Calls++
	e.InputTokens += t.request.Tokens()
	e.OutputTokens += replyTokens
}
