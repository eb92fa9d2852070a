package repo

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type tombstone struct {
	ID, ProjectID, Topic string
	Seq                  int64
}

func forgetCard(ctx context.Context, tx bun.Tx, id string) (domain.Forgetting, error) {
	versions, err := history(ctx, tx, id)
	if err != nil {
		return domain.Forgetting{}, err
	}
	return forgetVersions(ctx, tx, versions)
}

func forgetVersions(ctx context.Context, tx bun.Tx, versions []domain.Card) (domain.Forgetting, error) {
	result := domain.Forgetting{Cards: len(versions)}
	if err := errors.Join(deleteCards(ctx, tx, versions), noteCards(ctx, tx, noteForgottenCard, versions)); err != nil {
		return result, err
	}
	for _, card := range versions {
		kept, err := partFromSiblings(ctx, tx, card)
		if err != nil {
			return result, err
		}
		result.StillQuotedBy = append(result.StillQuotedBy, kept...)
	}
	slices.Sort(result.StillQuotedBy)
	result.StillQuotedBy = slices.Compact(result.StillQuotedBy)
	return result, errors.Join(eraseQuoted(ctx, tx, versions), eraseTraces(ctx, tx, versions))
}

// deleteCards leaves nothing of the cards but their tombstones.
func deleteCards(ctx context.Context, tx bun.Tx, cards []domain.Card) error {
	return errors.Join(entomb(ctx, tx, cards), deleteReviewsOf(ctx, tx, cards))
}

func entomb(ctx context.Context, tx bun.Tx, cards []domain.Card) error {
	for page := range slices.Chunk(cards, pageRows) {
		last, err := tick(ctx, tx, len(page))
		if err != nil {
			return err
		}
		stones := make([]tombstone, len(page))
		for i, card := range page {
			stones[i] = tombstone{ID: card.ID, ProjectID: card.ProjectID, Topic: card.Topic(), Seq: last - int64(i)}
		}
		if err := insertNew(ctx, tx, stones); err != nil {
			return err
		}
		err = execAll(ctx, tx, bun.List(domain.CardIDs(page)),
			"DELETE FROM links WHERE card_id IN (?0) OR other_id IN (?0)",
			"DELETE FROM whispers WHERE card_id IN (?0)",
			"DELETE FROM intents WHERE card_id IN (?0)",
			"DELETE FROM citations WHERE card_id IN (?0)",
			"DELETE FROM cards WHERE id IN (?0)",
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteReviewsOf takes answered reviews too, since a reason may repeat a card's words.
func deleteReviewsOf(ctx context.Context, tx bun.Tx, cards []domain.Card) error {
	if len(cards) == 0 {
		return nil
	}
	gone := make(map[string]bool, len(cards))
	for _, card := range cards {
		gone[card.ID] = true
	}
	var reviews []domain.Review
	if err := tx.NewSelect().Model(&reviews).Column("id", "cards").Scan(ctx); err != nil {
		return err
	}
	for _, review := range reviews {
		if slices.ContainsFunc(review.Cards, func(id string) bool { return gone[id] }) {
			if err := execAll(ctx, tx, review.ID, "DELETE FROM reviews WHERE id = ?0"); err != nil {
				return err
			}
		}
	}
	return nil
}

// partFromSiblings takes a forgotten card's sentences out of the other cards that quote
// the same events, and returns the ids of those that cannot do without them.
func partFromSiblings(ctx context.Context, tx bun.Tx, forgotten domain.Card) (stillQuoting []string, err error) {
	for _, q := range forgotten.Quotes {
		var siblings []domain.Card
		err := tx.NewSelect().Model(&siblings).
			Where("id IN (SELECT card_id FROM citations WHERE conversation_id = ? AND event_id = ?)", q.ConversationID, q.EventID).Scan(ctx)
		if err != nil {
			return nil, err
		}
		for i := range siblings {
			var apart bool
			if siblings[i], apart = siblings[i].Apart(forgotten); !apart {
				stillQuoting = append(stillQuoting, siblings[i].ID)
			}
		}
		if err := saveCards(ctx, tx, siblings...); err != nil {
			return nil, err
		}
	}
	return stillQuoting, nil
}

// eraseQuoted erases the events that cards quoted and their turns' digests. What the agent said
// in those turns goes too, since it is apt to repeat the user in words of its own.
func eraseQuoted(ctx context.Context, tx bun.Tx, cards []domain.Card) error {
	quoted := map[string][]string{} // events have no index by id, so those of a conversation share a scan
	for _, card := range cards {
		for _, q := range card.Quotes {
			quoted[q.ConversationID] = append(quoted[q.ConversationID], q.EventID)
		}
	}
	var turnIDs []string
	for _, conversationID := range slices.Sorted(maps.Keys(quoted)) {
		for eventIDs := range slices.Chunk(quoted[conversationID], pageRows) {
			theirs, err := deleteQuoted(ctx, tx, conversationID, eventIDs)
			if err != nil {
				return err
			}
			turnIDs = append(turnIDs, theirs...)
		}
	}
	return eraseTurnsAndReplies(ctx, tx, turnIDs)
}

// deleteQuoted returns the turns of the events.
func deleteQuoted(ctx context.Context, tx bun.Tx, conversationID string, eventIDs []string) (turnIDs []string, err error) {
	ids := bun.List(eventIDs)
	err = tx.NewRaw("SELECT turn_id FROM events WHERE conversation_id = ? AND id IN (?) AND turn_id <> ''", conversationID, ids).Scan(ctx, &turnIDs)
	if err != nil {
		return nil, err
	}
	events := tx.NewDelete().Table("events").Where("conversation_id = ?", conversationID)
	if len(turnIDs) == 0 {
		events.Where("id IN (?)", ids)
	} else {
		events.Where("id IN (?) OR turn_id IN (?) AND role = ? AND "+uncited, ids, bun.List(turnIDs), domain.RoleAssistant)
	}
	return turnIDs, errors.Join(
		exec(events.Exec(ctx)),
		exec(tx.NewRaw("DELETE FROM intents WHERE conversation_id = ? AND event_id IN (?)", conversationID, ids).Exec(ctx)),
	)
}

// eraseTurnsAndReplies also clears each turn's prompt from the turn before, which holds it as its reply.
func eraseTurnsAndReplies(ctx context.Context, tx bun.Tx, turnIDs []string) error {
	for page := range slices.Chunk(turnIDs, pageRows) {
		const before = "(conversation_id, number) IN (SELECT conversation_id, number - 1 FROM turns WHERE id IN (?0))"
		// A corrected turn's report was written from that reply.
		ids := tx.NewSelect().Table("turns").Column("id").Where("id IN (?0) OR correction <> '' AND "+before, bun.List(page))
		if err := eraseTurns(ctx, tx, ids); err != nil {
			return err
		}
		if err := execAll(ctx, tx, bun.List(page), "UPDATE turns SET reply = '' WHERE "+before); err != nil {
			return err
		}
	}
	return nil
}
