package repo

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type styleRule struct {
	PersonID string
	Position int
	Text     string
}

func unstyled(db bun.IDB, personID string) *bun.SelectQuery {
	return db.NewSelect().Table("rewrites").Where("person_id = ? AND reason <> '' AND NOT styled", personID)
}

// Unstyled returns the rewrites, oldest first, whose reasons have not yet counted toward style rules.
func (l *Ledger) Unstyled(ctx context.Context, personID string, limit int) (rewrites []domain.Rewrite, err error) {
	err = unstyled(l.db, personID).Column("id", "reason", "draft", "improved").Order("at").Limit(int64(limit)).Scan(ctx, &rewrites)
	return rewrites, wrap("list reasons", err)
}

// DownReasons returns a person's latest reasons for voting a rewrite down, newest first.
func (l *Ledger) DownReasons(ctx context.Context, personID string, limit int) (reasons []string, err error) {
	err = l.db.NewSelect().Table("rewrites").Column("reason").Where("person_id = ? AND reason <> ''", personID).
		Order("at DESC").Limit(int64(limit)).Scan(ctx, &reasons)
	return reasons, wrap("list reasons", err)
}

// StyleRules returns a person's style rules, oldest first.
func (l *Ledger) StyleRules(ctx context.Context, personID string) ([]string, error) {
	rules, err := styleRules(ctx, l.db, personID)
	return rules, wrap("list style rules", err)
}

func styleRules(ctx context.Context, db bun.IDB, personID string) (rules []string, err error) {
	err = db.NewSelect().Table("style_rules").Column("text").Where("person_id = ?", personID).Order("position").Scan(ctx, &rules)
	return rules, err
}

// ChangeStyleRules uses up the reasons of the given rewrites and stores what change makes of the rules.
// If another run has used one of the reasons, it changes nothing and the error is ErrDistilled.
func (l *Ledger) ChangeStyleRules(ctx context.Context, personID string, rewriteIDs []string, change func([]string) []string) error {
	return l.write(ctx, "change style rules", func(ctx context.Context, tx bun.Tx) error {
		if err := lockPerson(ctx, tx, personID); err != nil {
			return err
		}
		if err := useUp(ctx, tx, "UPDATE rewrites SET styled = TRUE WHERE id IN (?) AND NOT styled RETURNING id", rewriteIDs); err != nil {
			return err
		}
		rules, err := styleRules(ctx, tx, personID)
		if err != nil {
			return err
		}
		if err := exec(tx.NewDelete().Table("style_rules").Where("person_id = ?", personID).Exec(ctx)); err != nil {
			return err
		}
		var rows []styleRule
		for i, text := range change(rules) {
			rows = append(rows, styleRule{PersonID: personID, Position: i, Text: text})
		}
		return insertNew(ctx, tx, rows)
	})
}
