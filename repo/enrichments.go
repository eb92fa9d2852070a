package repo

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// SaveEnrichment keeps a note that went with a prompt.
func (l *Ledger) SaveEnrichment(ctx context.Context, e domain.Enrichment) error {
	return l.write(ctx, "save enrichment", func(ctx context.Context, tx bun.Tx) error {
		return insertNew(ctx, tx, []domain.Enrichment{e})
	})
}

// Enrichments returns the notes that went with a conversation's prompts, oldest first.
func (l *Ledger) Enrichments(ctx context.Context, conversationID string) (notes []domain.Enrichment, err error) {
	err = l.db.NewSelect().Model(&notes).Where("conversation_id = ?", conversationID).Order("at").Scan(ctx)
	return notes, wrap("list enrichments", err)
}
