package observer

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// errNotStored answers a write that the batch does not own, so that its failure holds nothing.
var errNotStored = mistake("that could not be stored; go on without it")

func relations() []string {
	return []string{string(domain.SameAs), string(domain.Supersedes), string(domain.RelatesTo), string(domain.Contradicts)}
}

type linkArguments struct {
	CardIDs  list   `json:"card_ids"`
	Relation string `json:"relation"`
	Reason   string `json:"reason"`
}

func (t *turn) suggestLink(ctx context.Context, args linkArguments) (string, error) {
	var ids []string
	for _, id := range args.CardIDs {
		if id = strings.TrimSpace(id); !t.seen[id] {
			return "", mistake("you have not seen a card %q in this turn; to record what an event says, call a propose_ tool", id)
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	switch {
	case len(ids) < domain.MinLinkCards || len(ids) > t.Config.LinkCards:
		return "", mistake("a link joins %d to %d different cards", domain.MinLinkCards, t.Config.LinkCards)
	case !slices.Contains(relations(), bare(args.Relation)):
		return "", mistake("relation is one of %v", relations())
	}
	review := domain.NewReview(t.scope(), domain.Relation(bare(args.Relation)), ids, t.clean(args.Reason, maxFieldChars))
	cards, err := t.Ledger.Cards(ctx, ids...)
	if err != nil || len(cards) < len(ids) {
		return "", errNotStored
	}
	if _, err := review.Accept(cards, t.Ledger.Now()); err != nil { // the user is asked nothing that they could not accept
		return "", err
	}
	if t.Ledger.Suggest(ctx, review) != nil {
		return "", errNotStored
	}
	return "suggested to the user", nil
}

func quoteID(index int) string { return "q" + strconv.Itoa(index+1) }

type whisperArguments struct {
	CardID   string `json:"card_id"`
	QuoteIDs list   `json:"quote_ids"`
}

func (t *turn) deliverWhisper(ctx context.Context, args whisperArguments) (string, error) {
	card, surfaced := t.surfaced[strings.TrimSpace(args.CardID)]
	switch {
	case t.whispered:
		return "", mistake("a batch delivers one whisper")
	case !surfaced:
		return "", mistake("no search with purpose %q has surfaced a card %q in this turn", forWhisper, args.CardID)
	case len(args.QuoteIDs) == 0 || len(args.QuoteIDs) > t.WhisperQuotes:
		return "", mistake("quote_ids names 1 to %d of the card's quotes", t.WhisperQuotes)
	case t.batch.conversation.History:
		return "not delivered: this conversation is over", nil
	}
	whisper := domain.Whisper{
		// Keyed by where the batch starts, so that a wider retry queues no second one.
		ID:             domain.NewID("w", t.batch.ConversationID, strconv.Itoa(t.batch.FirstRecord)),
		ConversationID: t.batch.ConversationID, CardID: card.ID,
	}
	for i := range t.choosable(card) {
		if slices.ContainsFunc(args.QuoteIDs, func(id string) bool { return bare(id) == quoteID(i) }) {
			whisper.Quotes = append(whisper.Quotes, i)
		}
	}
	if len(whisper.Quotes) < len(args.QuoteIDs) {
		return "", mistake("quote_ids takes the ids shown under the card, such as %s, each once", quoteID(0))
	}
	if t.Ledger.QueueWhisper(ctx, whisper) != nil {
		return "", errNotStored
	}
	t.whispered = true
	return "queued for the next prompt", nil
}
