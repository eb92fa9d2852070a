package repo

import "context"

// Totals counts what the ledger holds.
type Totals struct {
	Projects      int `json:"projects"`
	Conversations int `json:"conversations"`
	Turns         int `json:"turns"`
	// Events includes those since pruned.
	Events int `json:"events"`
	// Cards counts active versions only.
	Cards             int `json:"cards"`
	PendingReviews    int `json:"pending_reviews"`
	UnreadableRecords int `json:"unreadable_records"`
}

// Totals counts what the ledger holds.
func (l *Ledger) Totals(ctx context.Context) (totals Totals, err error) {
	err = l.db.NewRaw(`SELECT COUNT(*) AS conversations, COALESCE(SUM(turns), 0) AS turns, COALESCE(SUM(events), 0) AS events,
		(SELECT COUNT(*) FROM projects) AS projects,
		(SELECT COUNT(*) FROM cards) - (SELECT COUNT(*) FROM cards WHERE superseded_by <> '') AS cards,
		(SELECT COUNT(*) FROM reviews WHERE state = 'pending') AS pending_reviews,
		(SELECT COALESCE(SUM(unreadable), 0) FROM transcripts) AS unreadable_records
		FROM conversations`).Scan(ctx, &totals)
	return totals, wrap("count the ledger", err)
}
