package repo

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// withoutCard picks the intents that got no card, and that the user has not let go.
func withoutCard(q *bun.SelectQuery) *bun.SelectQuery {
	return q.Where("state IN (?, ?) AND reason <> ?", domain.IntentDeferred, domain.IntentDeclined, domain.Dismissal)
}

// IntentsWithoutCard returns the deferred and the declined intents, newest first, less those that the user has dismissed.
func (l *Ledger) IntentsWithoutCard(ctx context.Context) (intents []domain.Intent, err error) {
	err = withoutCard(l.db.NewSelect().Model(&intents)).Order("created_at DESC", "id").Scan(ctx)
	return intents, wrap("list intents", err)
}

// IntentBranch returns the git branch that an intent was typed on, or nothing once its event is pruned.
func (l *Ledger) IntentBranch(ctx context.Context, intent domain.Intent) (branch string, err error) {
	err = l.db.NewRaw("SELECT COALESCE(MAX(branch), '') FROM events WHERE conversation_id = ? AND id = ?", intent.ConversationID, intent.EventID).Scan(ctx, &branch)
	return branch, wrap("find an intent's branch", err)
}

func openIntent(tx bun.Tx, id string) *bun.UpdateQuery {
	return tx.NewUpdate().Table("intents").Where("id = ? AND state = ?", id, domain.IntentOpen)
}

// DeclineIntent closes an open intent without a card.
func (l *Ledger) DeclineIntent(ctx context.Context, id, reason string) error {
	return l.write(ctx, "decline intent", func(ctx context.Context, tx bun.Tx) error {
		return exec(openIntent(tx, id).Set("state = ?, reason = ?", domain.IntentDeclined, reason).Exec(ctx))
	})
}

// SettleIntent ends an intent without a card: as answered by one or, given none, as dismissed.
func (l *Ledger) SettleIntent(ctx context.Context, id, cardID string) error {
	state, reason := domain.IntentAnswered, ""
	if cardID == "" {
		state, reason = domain.IntentDeclined, domain.Dismissal
	}
	return l.write(ctx, "settle intent", func(ctx context.Context, tx bun.Tx) error {
		return exec(tx.NewUpdate().Table("intents").Set("state = ?, card_id = ?, reason = ?", state, cardID, reason).
			Where("id = ? AND state IN (?, ?)", id, domain.IntentDeferred, domain.IntentDeclined).Exec(ctx))
	})
}

// KeepIntents turns a conversation's open intents into cards as they are, for want of a model to do it better.
// On a laptop capture does that at once; only the pool's workers know whether the team has a model.
func (l *Ledger) KeepIntents(ctx context.Context, conversationID string) error {
	var events []domain.Event
	err := l.db.NewSelect().Model(&events).Order("seq").Where(
		"conversation_id = ?0 AND id IN (SELECT event_id FROM intents WHERE conversation_id = ?0 AND state = ?1)", conversationID, domain.IntentOpen).Scan(ctx)
	if err != nil || len(events) == 0 {
		return wrap("find intents", err)
	}
	return l.write(ctx, "keep intents", func(ctx context.Context, tx bun.Tx) error {
		var c domain.Conversation
		if err := forUpdate(tx.NewSelect().Model(&c).Where("id = ?", conversationID)).Scan(ctx); err != nil {
			return err
		}
		var open []string
		err := tx.NewRaw("DELETE FROM intents WHERE conversation_id = ? AND state = ? RETURNING event_id", c.ID, domain.IntentOpen).Scan(ctx, &open)
		if err != nil {
			return err
		}
		return l.addIntents(ctx, tx, c, slices.DeleteFunc(events, func(e domain.Event) bool { return !slices.Contains(open, e.ID) }), true)
	})
}
