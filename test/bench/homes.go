package main

import (
	"time"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

const (
	largeCards = 100_000
	largeTurns = 100_000
)

// instantModel answers every request at once, and finds nothing to record.
func instantModel(t harness.T) *scripted.Model {
	model := scripted.Start()
	t.Cleanup(model.Close)
	return model
}

// laptop has an instant model, and a project of so many cards.
func (b *bench) laptop(cards int) *harness.Laptop {
	l := harness.New(b, instantModel(b).Env()...)
	b.corpus.ImportCards(l, cards)
	return l
}

// large is a laptop with 100,000 cards in its project and 100,000 turns over a year. The sections share it.
func (b *bench) large() *harness.Laptop {
	if b.largeHome != nil {
		return b.largeHome
	}
	const conversations = 2000
	l := harness.New(b, instantModel(b).Env()...)
	for i := range conversations {
		b.corpus.Transcript(l, time.Now().Add(-365*24*time.Hour/conversations*time.Duration(conversations-i)), largeTurns/conversations, 0)
	}
	report("ingest of 100,000 turns", "%.1f s", timed(func() { l.Run("ingest", "--yes") }).Seconds())
	report("import of 100,000 cards", "%.1f s", timed(func() { b.corpus.ImportCards(l, largeCards) }).Seconds())
	b.largeHome = l
	return l
}
