package repo

import (
	"context"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Patterns returns the kinds of problem that a person's reports found most often, with their use by Improve.
func (l *Ledger) Patterns(ctx context.Context, personID string, limit int) ([]domain.Pattern, error) {
	var patterns []domain.Pattern
	err := l.db.NewRaw(`SELECT kind, count,
			(SELECT what FROM problems AS p WHERE p.person_id = ?0 AND p.kind = top.kind ORDER BY at DESC LIMIT 1) AS example
		FROM (SELECT kind, COUNT(*) AS count FROM problems WHERE person_id = ?0 GROUP BY kind ORDER BY count DESC, kind LIMIT ?1) AS top
		ORDER BY count DESC, kind`, personID, limit).Scan(ctx, &patterns)
	if err != nil {
		return nil, wrap("add up patterns", err)
	}
	var rewrites []rewriteRow
	err = l.db.NewSelect().Model(&rewrites).Column("patterns", "applied_at", "vote", "verified").
		Where("person_id = ? AND (vote <> '' OR applied_at > ?)", personID, time.Time{}).Scan(ctx)
	for _, r := range rewrites {
		for i, p := range patterns {
			if slices.Contains(r.Patterns, p.Kind) {
				patterns[i].PatternUse = p.With(r.Rewrite)
			}
		}
	}
	return patterns, wrap("add up patterns", err)
}
