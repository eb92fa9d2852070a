package observer

import "github.com/tacit-memory/tacit/domain"

// RequestTokens is the estimate by which the first request for events, a record each, is fitted to the model.
func RequestTokens(events []domain.Event, detailChars int) int {
	var b batch
	for i, e := range events {
		e.Seq = i + 1
		b.Events = append(b.Events, e)
	}
	t := (&Observer{}).newTurn(b, domain.Attempt{})
	t.request.Prompt = t.prompt(nil, t.catalogue.fit(detailChars))
	return t.request.Tokens()
}
