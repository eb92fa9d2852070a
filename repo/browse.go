package repo

import (
	"context"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// CardFilter picks cards. What is not set leaves nothing out.
type CardFilter struct {
	// ProjectID picks a project's cards and the global ones.
	ProjectID string
	Bucket    domain.Bucket
	// AsOf asks for the cards that stood then instead of the active ones.
	AsOf time.Time
}

// BrowseCards returns up to limit cards, newest first, that follow the one named by after.
func (l *Ledger) BrowseCards(ctx context.Context, f CardFilter, after string, limit int) ([]domain.Card, error) {
	var found []domain.Card
	// Whether a card stood also depends on its quotes, so a page may fall short and need the next.
	for size := limit; len(found) < limit; size = pageRows {
		var ids []string
		if err := f.query(l.db, after).Limit(int64(size)).Scan(ctx, &ids); err != nil {
			return nil, wrap("browse cards", err)
		}
		cards, err := l.Cards(ctx, ids...)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(cards, func(c domain.Card) bool { return !f.AsOf.IsZero() && !c.StoodAt(f.AsOf) })...)
		if len(ids) < size {
			break
		}
		after = ids[len(ids)-1]
	}
	return found[:min(limit, len(found))], nil
}

func (f CardFilter) query(db bun.IDB, after string) *bun.SelectQuery {
	q := db.NewSelect().Table("cards").Column("id").Order("valid_from DESC", "id DESC")
	if f.ProjectID != "" { // as one expression, or a planner would sort the whole project
		q.Where("CASE WHEN global THEN ?0 ELSE project_id END = ?0", f.ProjectID)
	}
	if f.Bucket != "" {
		q.Where("bucket = ?", f.Bucket)
	}
	if f.AsOf.IsZero() {
		q.Where("superseded_by = ''")
	} else {
		q.Where("valid_from <= ?0 AND (superseded_by = '' OR superseded_at > ?0)", f.AsOf)
	}
	return following(q, "cards", "valid_from", after)
}

// following keeps the rows of a list, newest first by column and id, that come after one of them.
func following(q *bun.SelectQuery, table, column, id string) *bun.SelectQuery {
	if id == "" {
		return q
	}
	return q.Where("(?0, id) < (SELECT ?0, id FROM ?1 WHERE id = ?2)", bun.Ident(column), bun.Ident(table), id)
}

// BrowseConversations returns up to limit of a person's conversations that have a turn, newest first,
// that follow the one named by after. A scope without a project stands for all.
func (l *Ledger) BrowseConversations(ctx context.Context, scope domain.Scope, after string, limit int) (found []domain.Conversation, err error) {
	q := l.db.NewSelect().Model(&found).Where("person_id = ? AND turns > 0", scope.PersonID).Order("started_at DESC", "id DESC").Limit(int64(limit))
	if scope.ProjectID != "" { // as an expression, for the same reason
		q.Where("project_id || '' = ?", scope.ProjectID)
	}
	err = following(q, "conversations", "started_at", after).Scan(ctx)
	return found, wrap("browse conversations", err)
}

// Glance is enough of a conversation to know it in a list.
type Glance struct {
	// Opening is the start of the first prompt that is still kept.
	Opening string
	// Latest are its last turns, oldest first.
	Latest []domain.Score
}

// Glance returns a conversation's opening and the scores of up to turns of its latest turns.
func (l *Ledger) Glance(ctx context.Context, conversationID string, turns int) (g Glance, err error) {
	const openingChars = 400
	err = l.db.NewRaw(`SELECT COALESCE((SELECT SUBSTR(prompt, 1, ?) FROM turns
		WHERE conversation_id = ? AND NOT erased AND prompt <> '' ORDER BY number LIMIT 1), '')`, openingChars, conversationID).Scan(ctx, &g.Opening)
	if err == nil {
		g.Latest, err = scanScores(ctx, selectTurns(l.db).Where("t.conversation_id = ?", conversationID).Order("t.number DESC").Limit(int64(turns)))
		slices.Reverse(g.Latest)
	}
	return g, wrap("glance at "+conversationID, err)
}

// WhisperFilter picks whispers. What is not set leaves nothing out.
type WhisperFilter struct {
	CardID string
	Lane   domain.Lane
}

// BrowseWhispers returns up to limit delivered whispers, newest first, that follow the one named by after.
func (l *Ledger) BrowseWhispers(ctx context.Context, f WhisperFilter, after string, limit int) (found []domain.Whisper, err error) {
	q := l.db.NewSelect().Model(&found).Where("delivered").Order("at DESC", "id DESC").Limit(int64(limit))
	if f.CardID != "" {
		q.Where("card_id = ?", f.CardID)
	}
	if f.Lane != "" {
		q.Where("lane = ?", f.Lane)
	}
	err = following(q, "whispers", "at", after).Scan(ctx)
	return found, wrap("browse whispers", err)
}

// Inbox counts what waits for the user's answer.
type Inbox struct{ Reviews, Intents int }

// Inbox counts the pending reviews and the deferred intents.
func (l *Ledger) Inbox(ctx context.Context) (inbox Inbox, err error) {
	err = l.db.NewRaw(`SELECT (SELECT COUNT(*) FROM reviews WHERE state = ?) AS reviews, (SELECT COUNT(*) FROM intents WHERE state = ?) AS intents`,
		domain.ReviewPending, domain.IntentDeferred).Scan(ctx, &inbox)
	return inbox, wrap("count the inbox", err)
}
