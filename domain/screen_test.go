package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tacit-memory/tacit/domain"
)

func TestScreen_HidesATurnThatBeganInAPauseToItsEnd(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2026, 5, 4, 9, minute, 0, 0, time.UTC) }
	turn := func(id string, began int, reply string) domain.Digest {
		return domain.Digest{ID: id, StartedAt: at(began), TurnText: domain.TurnText{Prompt: id, Reply: reply}}
	}
	events := []domain.Event{
		{ID: "e1", TurnID: "before", At: at(1)}, {ID: "e2", TurnID: "paused", At: at(15)},
		{ID: "e3", TurnID: "paused", At: at(25)}, {ID: "e4", TurnID: "after", At: at(30)},
	}
	screen := domain.Screen{Pauses: domain.Pauses{{StartedAt: at(10), EndedAt: at(20)}}, Barred: map[string]bool{}}

	keptEvents, keptTurns := screen.Pass(events, []domain.Digest{turn("before", 1, "paused"), turn("paused", 15, "after"), turn("after", 30, "")})
	assert.Equal(t, []domain.Event{events[0], events[3]}, keptEvents)
	assert.Equal(t, []domain.Digest{turn("before", 1, ""), turn("after", 30, "")}, keptTurns)
	assert.ElementsMatch(t, []string{"paused", "e2", "e3"}, screen.Hidden)
}
