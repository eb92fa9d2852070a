package recall

import (
	"context"
	"maps"
	"slices"
)

// Warm has the model read the cards that it has not read yet, so that no prompt waits for that.
// It takes some milliseconds a card, and holds up nothing else.
func (x *Index) Warm(ctx context.Context) {
	if x.meaning == nil {
		return
	}
	x.mu.RLock()
	studies := slices.Collect(maps.Values(x.meaning.studies))
	x.mu.RUnlock()
	for _, s := range studies {
		if s != nil && ctx.Err() == nil {
			s.gist()
		}
	}
}

// Warm warms the index of every project in use.
func (l *Library) Warm(ctx context.Context) {
	l.mu.Lock()
	var indexes []*Index
	for _, s := range l.shelves {
		if s.index != nil {
			indexes = append(indexes, s.index)
		}
	}
	l.mu.Unlock()
	for _, index := range indexes {
		index.Warm(ctx)
	}
}
