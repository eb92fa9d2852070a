package repo

import (
	"context"

	"github.com/uptrace/bun"
)

// eraseTurns erases the turns whose ids the query selects, and all that was written from their text.
// The counts stay, so trials and the trend do not change. A note may rest on any earlier turn,
// so all those of their conversations go.
func eraseTurns(ctx context.Context, tx bun.Tx, ids *bun.SelectQuery) error {
	return execAll(ctx, tx, ids,
		"DELETE FROM problems WHERE turn_id IN (?)",
		"DELETE FROM reports WHERE turn_id IN (?)",
		"DELETE FROM enrichments WHERE conversation_id IN (SELECT conversation_id FROM turns WHERE id IN (?))",
		blankRewrites+" WHERE turn_id IN (?)",
		blankTurns,
	)
}
