package observer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/recall"
)

func (t *turn) openIntents() []domain.Intent {
	return slices.DeleteFunc(slices.Clone(t.batch.Intents), func(intent domain.Intent) bool { return t.closed[intent.ID] })
}

func (t *turn) close(intentIDs ...string) {
	for _, id := range intentIDs {
		t.closed[id] = true
	}
}

func intentID(index int) string { return "i" + strconv.Itoa(index+1) }

func (t *turn) eventOf(intent domain.Intent) domain.Event {
	return t.batch.Events[slices.IndexFunc(t.batch.Events, func(e domain.Event) bool { return e.ID == intent.EventID })]
}

// reminder lists the intents that are still open, if any.
func (t *turn) reminder() string {
	var lines []string
	for i, intent := range t.batch.Intents {
		if !t.closed[intent.ID] {
			lines = append(lines, fmt.Sprintf("intent %s, in %s: %s", intentID(i), eventID(t.eventOf(intent)), domain.Clip(inert(intent.Text), 120)))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "Open requests to remember:\n" + strings.Join(lines, "\n")
}

// intent returns the intent that the model calls id. Its error is a *domain.RejectionError.
func (t *turn) intent(id string) (domain.Intent, error) {
	for i, intent := range t.batch.Intents {
		if bare(id) == intentID(i) {
			return intent, nil
		}
	}
	return domain.Intent{}, domain.Reject(domain.UnknownIntent, "%q is no open request to remember; leave intent_id out if none is listed", domain.Clip(id, 40))
}

// citeIntent makes card quote the intent that the model says it answers, and returns that intent's id.
func (t *turn) citeIntent(card *domain.Card, id string) ([]string, error) {
	if id == "" {
		return nil, nil
	}
	intent, err := t.intent(id)
	if err != nil {
		return nil, err
	}
	words := t.eventOf(intent).Quote(passage(intent.Text, subject(*card)))
	switch i := slices.IndexFunc(card.Quotes, func(q domain.Quote) bool { return q.EventID == intent.EventID }); {
	case i < 0:
		card.Quotes = append(card.Quotes, words)
	case !strings.Contains(card.Quotes[i].Text, words.Text):
		card.Quotes[i] = words
	}
	return []string{intent.ID}, nil
}

// intentsQuoted returns the intents that card answers by quoting them: of several in one
// message, only the one that it is most like.
func (t *turn) intentsQuoted(card domain.Card) []string {
	var ids []string
	terms := subject(card)
	for _, q := range card.Quotes {
		id, best := "", -1.0
		for _, intent := range t.batch.Intents {
			quoted := strings.Contains(q.Text, intent.Text) || strings.Contains(intent.Text, q.Text)
			if intent.EventID != q.EventID || !quoted {
				continue
			}
			if overlap := terms.Overlap(recall.TermsOf(domain.Fact(intent.Text))); overlap > best || overlap == best && t.closed[id] {
				id, best = intent.ID, overlap
			}
		}
		if id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

type declineArguments struct {
	IntentID string `json:"intent_id"`
	Reason   string `json:"reason"`
}

func (t *turn) decline(ctx context.Context, args declineArguments) (string, error) {
	intent, err := t.intent(args.IntentID)
	if err != nil {
		return "", err
	}
	reason := t.clean(args.Reason, maxFieldChars)
	if domain.Blank(reason) {
		return "", domain.Reject(domain.MissingField, "say why, in reason")
	}
	if err := t.Ledger.DeclineIntent(ctx, intent.ID, reason); err != nil {
		return "", err
	}
	t.close(intent.ID)
	return "declined", nil
}
