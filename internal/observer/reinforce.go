package observer

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

func (t *turn) reinforce(ctx context.Context, arguments string) (string, error) {
	record := t.newProposal()
	var args struct {
		CardID      string          `json:"card_id"`
		EvidenceIDs json.RawMessage `json:"evidence_ids"`
	}
	if err := decode(arguments, &args); err != nil {
		return t.refuse(ctx, record, domain.Reject(domain.BadFieldValue, "%v", err))
	}
	events, err := t.cited(args.EvidenceIDs)
	if err != nil {
		return t.refuse(ctx, record, err)
	}
	id := strings.TrimSpace(t.Scrub(args.CardID))
	card, err := t.Ledger.Card(ctx, id)
	if errors.Is(err, domain.ErrNotFound) || err == nil && !t.scope().Sees(card) {
		err = domain.Reject(domain.ReinforceUnknownCard, "there is no card %q", id)
	}
	if err != nil {
		return t.refuse(ctx, record, err)
	}
	record.Bucket = card.Bucket
	quotes := quote(events, subject(card))
	if t.wasWhispered(card) && slices.ContainsFunc(quotes, byAgent) {
		if quotes = slices.DeleteFunc(quotes, dependent); len(quotes) == 0 {
			return t.repeat(ctx, record, card, nil, onlyAnEcho)
		}
	}
	card.PersonID, card.ProjectID, card.Quotes = t.scope().PersonID, t.scope().ProjectID, quotes
	filing, err := t.file(ctx, record, repo.Submission{Card: card, Reinforces: id, Answers: t.intentsQuoted(card)})
	return t.settle(ctx, record, filing, err)
}
