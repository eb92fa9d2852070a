package config

import (
	"errors"
	"time"
)

// Memory sets what is kept and how much of it is whispered.
type Memory struct {
	// KeepEvents is how long an event that no card cites outlives its batch.
	KeepEvents Duration `toml:"keep_events"`
	// KeepDigests is how many of a conversation's newest digests keep their text.
	KeepDigests   int `toml:"keep_digests"`
	WhisperCards  int `toml:"whisper_cards"`
	StandingChars int `toml:"standing_chars"`
	// CloseReadingCards is the most cards that a project can have for the whole embedding model
	// to read its prompts, at some milliseconds each. Past that, only its word vectors are used.
	CloseReadingCards int `toml:"close_reading_cards"`
}

func defaultMemory() Memory {
	return Memory{KeepEvents: Duration{7 * 24 * time.Hour}, KeepDigests: 60, WhisperCards: 2, StandingChars: 1000, CloseReadingCards: 1000}
}

func (m Memory) validate() error {
	return errors.Join(
		atLeast("memory.keep_events", m.KeepEvents.Duration, 0),
		atLeast("memory.keep_digests", m.KeepDigests, 2),
		atLeast("memory.whisper_cards", m.WhisperCards, 0),
		atLeast("memory.close_reading_cards", m.CloseReadingCards, 0),
		atLeast("memory.standing_chars", m.StandingChars, 0),
	)
}
