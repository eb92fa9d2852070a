package repo

import (
	"context"
	"iter"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// cardRow is a card with what the ledger finds it by.
type cardRow struct {
	bun.BaseModel `bun:"table:cards,alias:card"`
	domain.Card
	Seq   int64
	Topic string
}

// lockCards keeps out every other writer of cards until the transaction ends. Call it before reading a card to change it.
func lockCards(ctx context.Context, tx bun.Tx) error {
	_, err := tick(ctx, tx, 0)
	return err
}

// tick reserves n change numbers and returns the last, under the lock of lockCards.
func tick(ctx context.Context, tx bun.Tx, n int) (last int64, err error) {
	err = tx.NewRaw("UPDATE card_clock SET seq = seq + ? RETURNING seq", n).Scan(ctx, &last)
	return last, err
}

// LastChange returns the number of the latest change to any card.
func (l *Ledger) LastChange(ctx context.Context) (seq int64, err error) {
	err = l.often(ctx, &seq, "SELECT seq FROM card_clock")
	return seq, wrap("read card clock", err)
}

// ProjectCards yields, a page at a time, a project's cards and the global ones, in every version.
func (l *Ledger) ProjectCards(ctx context.Context, projectID string) iter.Seq2[[]domain.Card, error] {
	return ahead(func(yield func([]domain.Card, error) bool) {
		_ = l.pageCards(ctx, 0, yield, "project_id = ?", projectID) &&
			l.pageCards(ctx, 0, yield, "global AND project_id <> ?", projectID)
	})
}

// ChangedCards yields, a page at a time, the cards whose latest change is numbered in (after, upTo].
func (l *Ledger) ChangedCards(ctx context.Context, after, upTo int64) iter.Seq2[[]domain.Card, error] {
	return func(yield func([]domain.Card, error) bool) {
		l.pageCards(ctx, after, yield, "seq <= ?", upTo)
	}
}

// pageCards reports whether it yielded every page.
func (l *Ledger) pageCards(ctx context.Context, after int64, yield func([]domain.Card, error) bool, where string, args ...any) bool {
	for {
		rows := make([]cardRow, 0, pageRows)
		err := l.db.NewSelect().Model(&rows).Where(where, args...).Where("seq > ?", after).Order("seq").Limit(pageRows).Scan(ctx)
		if err != nil {
			yield(nil, wrap("list cards", err))
			return false
		}
		cards := make([]domain.Card, len(rows))
		for i, row := range rows {
			cards[i], after = row.Card, row.Seq
		}
		if len(cards) > 0 && !yield(cards, nil) {
			return false
		}
		if len(cards) < pageRows {
			return true
		}
	}
}

// ForgottenCards returns the ids of the cards forgotten by changes numbered in (after, upTo].
func (l *Ledger) ForgottenCards(ctx context.Context, after, upTo int64) (ids []string, err error) {
	err = l.db.NewRaw("SELECT id FROM tombstones WHERE seq > ? AND seq <= ?", after, upTo).Scan(ctx, &ids)
	return ids, wrap("list forgotten cards", err)
}
