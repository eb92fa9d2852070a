package repo

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// withoutPaused takes out of a capture what a domain.Screen hides. All that is
// marked as seen, since its time alone would not keep it out of a later reading.
func withoutPaused(ctx context.Context, tx bun.Tx, capture Capture) (Capture, error) {
	screen, err := screenFor(ctx, tx, capture)
	if err != nil {
		return capture, err
	}
	capture.Events, capture.Digests = screen.Pass(capture.Events, capture.Digests)
	hidden := make([]seenEvent, len(screen.Hidden))
	for i, id := range screen.Hidden {
		hidden[i].Hash = seenHash(capture.Conversation.PersonID, id)
	}
	return capture, insertNew(ctx, tx, hidden)
}

func screenFor(ctx context.Context, tx bun.Tx, capture Capture) (s domain.Screen, err error) {
	s.History, s.Transcript = capture.Conversation.History, capture.transcriptID
	if s.Pauses, err = pausesOf(ctx, tx, capture.Conversation); err != nil {
		return s, err
	}
	if s.Barred, err = barredTurns(ctx, tx, capture, s.TurnOf); err != nil || len(s.Pauses) == 0 {
		return s, err
	}
	s.TurnStarts, err = turnStartsFor(ctx, tx, capture, s.Pauses)
	return s, errors.Join(err,
		tx.NewRaw("SELECT live_since FROM conversations WHERE id = ?", capture.Conversation.ID).Scan(ctx, &s.Resumed))
}

// turnStartsFor returns when the stored turns of a capture's conversation began, if domain.Pauses.MayOutlast needs them.
func turnStartsFor(ctx context.Context, tx bun.Tx, capture Capture, pauses domain.Pauses) (starts []time.Time, err error) {
	if slices.ContainsFunc(capture.Events, func(e domain.Event) bool { return e.TurnID == "" && pauses.MayOutlast(e.At, nil) }) {
		err = tx.NewRaw("SELECT started_at FROM turns WHERE conversation_id = ?", capture.Conversation.ID).Scan(ctx, &starts)
	}
	return starts, err
}

// barredTurns returns, by id, those turns of a capture that were hidden or forgotten before.
func barredTurns(ctx context.Context, tx bun.Tx, capture Capture, turnOf func(domain.Event) string) (map[string]bool, error) {
	var ids []string
	for _, e := range capture.Events {
		ids = append(ids, turnOf(e))
	}
	for _, d := range capture.Digests {
		ids = append(ids, d.ID)
	}
	byHash, barred := map[int64]string{}, map[string]bool{}
	for _, id := range slices.Compact(ids) {
		if id != "" {
			byHash[seenHash(capture.Conversation.PersonID, id)] = id
		}
	}
	if len(byHash) == 0 {
		return barred, nil
	}
	var seen []int64
	err := tx.NewRaw("SELECT hash FROM seen_events WHERE hash IN (?)", bun.List(slices.Collect(maps.Keys(byHash)))).Scan(ctx, &seen)
	for _, hash := range seen {
		barred[byHash[hash]] = true
	}
	return barred, err
}
