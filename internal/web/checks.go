package web

import (
	"fmt"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/metrics"
)

// checkRow is a health check in plain words.
type checkRow struct {
	metrics.Check
	Label, Reading string
}

// Checks returns the health checks in plain words.
func (v overviewView) Checks() []checkRow {
	rows := make([]checkRow, len(v.Health.Checks))
	for i, c := range v.Health.Checks {
		label, reading := c.Name, fmt.Sprintf("%.0f", c.Value)
		switch c.Name {
		case metrics.CheckRetryableShare:
			label, reading = "Batches retried, last 24 h", domain.Percent(c.Value)
		case metrics.CheckRejectedShare:
			label, reading = "Proposals rejected, last 24 h", domain.Percent(c.Value)
		case metrics.CheckObserverP90:
			label, reading = "Observer time, 90th percentile", reading+" s"
		case metrics.CheckHeldSessions:
			label = "Conversations held for long"
		case metrics.CheckIntentAge:
			label, reading = "Oldest unanswered “remember that”", reading+" h"
		case metrics.CheckPendingReviews:
			label = "Suggestions to review"
		}
		rows[i] = checkRow{c, label, reading}
	}
	return rows
}
