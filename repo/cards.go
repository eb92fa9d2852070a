package repo

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

const (
	pageRows = 500 // bounds a statement's size and a read's memory
	fewCards = 2   // as a prompt gets
	// personal repeats the condition of the index cards_standing, which a planner must see word for word.
	personal = "bucket IN ('preference', 'workflow_habit')"
)

// Card returns one card, whoever may see it.
func (l *Ledger) Card(ctx context.Context, id string) (domain.Card, error) {
	card, err := cardByID(ctx, l.db, id)
	return card, wrap("card "+id, err)
}

func cardByID(ctx context.Context, db bun.IDB, id string) (domain.Card, error) {
	var card domain.Card
	if strings.ContainsRune(id, 0) { // anyone may name a card, and neither database takes this character
		return card, sql.ErrNoRows
	}
	err := db.NewSelect().Model(&card).Where("id = ?", id).Scan(ctx)
	return card, err
}

// Cards returns the cards that exist among ids, in that order.
func (l *Ledger) Cards(ctx context.Context, ids ...string) (cards []domain.Card, err error) {
	if len(ids) > fewCards {
		cards, err = cardsByID(ctx, l.db, ids)
		return cards, wrap("load cards", err)
	}
	for _, id := range slices.Compact(slices.Clone(ids)) {
		found, err := oftenWhere[domain.Card](ctx, l, "id = $1", id)
		if err != nil {
			return nil, wrap("load cards", err)
		}
		cards = append(cards, found...)
	}
	return cards, nil
}

func cardsByID(ctx context.Context, db bun.IDB, ids []string) ([]domain.Card, error) {
	var cards []domain.Card
	for page := range slices.Chunk(ids, pageRows) {
		var found []domain.Card
		if err := db.NewSelect().Model(&found).Where("id IN (?)", bun.List(page)).Scan(ctx); err != nil {
			return nil, err
		}
		slices.SortFunc(found, func(a, b domain.Card) int { return slices.Index(page, a.ID) - slices.Index(page, b.ID) })
		cards = append(cards, found...)
	}
	return cards, nil
}

// History returns every version of the fact that a card states, oldest first.
func (l *Ledger) History(ctx context.Context, id string) ([]domain.Card, error) {
	versions, err := history(ctx, l.db, id)
	return versions, wrap("history of "+id, err)
}

func history(ctx context.Context, db bun.IDB, id string) ([]domain.Card, error) {
	// Versions form a tree, since a merge replaces several cards by one: climb to its top, then take all below.
	var versions []domain.Card
	err := db.NewSelect().Model(&versions).Where(`id IN (
		WITH RECURSIVE later (id, next) AS (
			SELECT id, superseded_by FROM cards WHERE id = ?
			UNION SELECT c.id, c.superseded_by FROM cards AS c JOIN later ON c.id = later.next
		), earlier (id) AS (
			SELECT id FROM later
			UNION SELECT c.id FROM cards AS c JOIN earlier ON c.superseded_by = earlier.id AND c.superseded_by <> ''
		) SELECT id FROM earlier)`, id).Scan(ctx)
	if err == nil && len(versions) == 0 {
		err = domain.ErrNotFound
	}
	slices.SortFunc(versions, func(a, b domain.Card) int {
		return cmp.Or(cmp.Compare(a.Version, b.Version), a.Since().Compare(b.Since()), cmp.Compare(a.ID, b.ID))
	})
	return versions, err
}

// Standing returns up to limit of the preferences and habits that apply in scope, most reinforced first.
func (l *Ledger) Standing(ctx context.Context, scope domain.Scope, limit int) ([]domain.Card, error) {
	var cards []domain.Card
	for _, where := range []string{"project_id = ?0 AND NOT global", "global"} {
		var found []domain.Card
		err := l.db.NewSelect().Model(&found).
			Where(where+" AND person_id = ?1 AND superseded_by = '' AND "+personal, scope.ProjectID, scope.PersonID).
			Order("reinforced DESC", "recorded_at DESC").Limit(int64(limit)).Scan(ctx)
		if err != nil {
			return nil, wrap("load standing cards", err)
		}
		cards = append(cards, found...)
	}
	slices.SortStableFunc(cards, func(a, b domain.Card) int {
		return cmp.Or(cmp.Compare(b.Reinforced, a.Reinforced), b.RecordedAt.Compare(a.RecordedAt))
	})
	return cards[:min(limit, len(cards))], nil
}

// Links returns the links that start at any of the cards.
func (l *Ledger) Links(ctx context.Context, cardIDs ...string) ([]domain.Link, error) {
	var links []domain.Link
	if len(cardIDs) == 1 { // as for a whisper
		err := l.often(ctx, &links, "SELECT card_id, other_id, relation FROM links WHERE card_id = $1 ORDER BY other_id, relation", cardIDs[0])
		return links, wrap("load links", err)
	}
	for page := range slices.Chunk(cardIDs, pageRows) {
		var found []domain.Link
		err := l.db.NewSelect().Model(&found).Where("card_id IN (?)", bun.List(page)).Order("card_id", "other_id", "relation").Scan(ctx)
		if err != nil {
			return nil, wrap("load links", err)
		}
		links = append(links, found...)
	}
	return links, nil
}
