package config

import (
	"errors"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Memory sets what is kept and how much of it is whispered.
type Memory struct {
	// KeepEvents is how long an event that no card cites outlives its batch.
	KeepEvents Duration `toml:"keep_events"`
	// KeepDigests is how many of a conversation's newest digests keep their text.
	KeepDigests   int `toml:"keep_digests"`
	WhisperCards  int `toml:"whisper_cards"`
	WhisperQuotes int `toml:"whisper_quotes"`
	StandingChars int `toml:"standing_chars"`
	// CloseReadingCards is the most cards that a project can have for the whole embedding model
	// to read its prompts, at some milliseconds each. Past that, only its word vectors are used.
	CloseReadingCards int `toml:"close_reading_cards"`

	// QuoteChars is how much of a quote or field a whisper shows. AsideChars is its room for
	// the ShownVersions that the card replaced, and as much again for its ShownLinks.
	QuoteChars    int `toml:"quote_chars"`
	AsideChars    int `toml:"aside_chars"`
	ShownVersions int `toml:"shown_versions"`
	ShownLinks    int `toml:"shown_links"`
	// LinkRelevance weighs a linked card's likeness to the whispered one against its novelty.
	LinkRelevance float64 `toml:"link_relevance"`
}

func defaultMemory() Memory {
	return Memory{
		KeepEvents: Duration{7 * 24 * time.Hour}, KeepDigests: 60, WhisperCards: 2, WhisperQuotes: 3, StandingChars: 1000, CloseReadingCards: 1000,
		QuoteChars: domain.MaxQuoteChars, AsideChars: 420, ShownVersions: 3, ShownLinks: 2, LinkRelevance: 0.75,
	}
}

func (m Memory) validate() error {
	return errors.Join(
		atLeast("memory.keep_events", m.KeepEvents.Duration, 0),
		atLeast("memory.keep_digests", m.KeepDigests, 2),
		atLeast("memory.whisper_cards", m.WhisperCards, 0),
		atLeast("memory.whisper_quotes", m.WhisperQuotes, 1),
		atLeast("memory.close_reading_cards", m.CloseReadingCards, 0),
		atLeast("memory.standing_chars", m.StandingChars, 0),
		atLeast("memory.quote_chars", m.QuoteChars, 1),
		atLeast("memory.aside_chars", m.AsideChars, max(m.ShownVersions, m.ShownLinks)),
		atLeast("memory.shown_versions", m.ShownVersions, 0),
		atLeast("memory.shown_links", m.ShownLinks, 0),
		between("memory.link_relevance", m.LinkRelevance, 0, 1),
	)
}
