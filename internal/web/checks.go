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
		case "batch_retryable_share_24h":
			label, reading = "Batches retried, last 24 h", domain.Percent(c.Value)
		case "proposal_rejected_share_24h":
			label, reading = "Proposals rejected, last 24 h", domain.Percent(c.Value)
		case "observer_turn_p90_s_24h":
			label, reading = "Observer time, 90th percentile", reading+" s"
		case "held_sessions":
			label = "Conversations held over an hour"
		case "unresolved_intent_age_h":
			label, reading = "Oldest unanswered “remember that”", reading+" h"
		case "pending_reviews":
			label = "Suggestions to review"
		}
		rows[i] = checkRow{c, label, reading}
	}
	return rows
}
