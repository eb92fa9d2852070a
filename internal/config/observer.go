package config

import (
	"errors"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Observer sets how conversations are read for cards.
type Observer struct {
	// BatchRecords is the most transcript records in a batch, and Rounds the most requests for one.
	BatchRecords int `toml:"batch_records"`
	Rounds       int `toml:"rounds"`
	// IntentTurns is how many completed turns may leave a "remember that" unanswered.
	IntentTurns int `toml:"intent_turns"`
	// LinkCards is the most cards in one suggested link.
	LinkCards int `toml:"link_cards"`
	// DetailChars is how much of a batch is shown besides its human messages and tool errors.
	DetailChars int `toml:"detail_chars"`
	// Quiet is how long a conversation rests before turns that seem to hold nothing are read.
	Quiet Duration `toml:"quiet"`
}

func defaultObserver() Observer {
	return Observer{BatchRecords: 200, Rounds: 12, IntentTurns: 3, LinkCards: 8, DetailChars: 12000, Quiet: Duration{10 * time.Minute}}
}

func (o Observer) validate() error {
	return errors.Join(
		atLeast("observer.batch_records", o.BatchRecords, 1),
		atLeast("observer.rounds", o.Rounds, 1),
		atLeast("observer.intent_turns", o.IntentTurns, 1),
		between("observer.link_cards", o.LinkCards, domain.MinLinkCards, domain.MaxLinkCards),
		atLeast("observer.detail_chars", o.DetailChars, 0),
		atLeast("observer.quiet", o.Quiet.Duration, 0),
	)
}
