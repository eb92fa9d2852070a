package recall

import (
	"context"
	"iter"
	"maps"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

const (
	// shelfLife is how long the index of a project that nobody asks about stays in memory.
	shelfLife = 2 * time.Hour
	// mostRemovals is how many cards one update takes out of an index. Each costs more in a larger one, so past that it is built anew.
	mostRemovals = 1000
)

// Source is the ledger as a follower of its cards sees it.
type Source interface {
	LastChange(ctx context.Context) (int64, error)
	ProjectCards(ctx context.Context, projectID string) iter.Seq2[[]domain.Card, error]
	ChangedCards(ctx context.Context, after, upTo int64) iter.Seq2[[]domain.Card, error]
	ForgottenCards(ctx context.Context, after, upTo int64) ([]string, error)
}

// Library keeps an Index of each project in use, in step with the ledger whichever process writes to it.
type Library struct {
	source   Source
	newIndex func() *Index

	mu      sync.Mutex
	shelves map[string]*shelf
}

// shelf is one project's index. The library's lock guards its fields.
type shelf struct {
	projectID string
	index     *Index // nil until it is whole
	seq       int64
	used      time.Time
	sync      *update // the one that is running, if any
}

type update struct {
	done chan struct{}
	err  error
}

// NewLibrary returns a library that builds each index when it is first asked for.
func NewLibrary(source Source, newIndex func() *Index) *Library {
	return &Library{source: source, newIndex: newIndex, shelves: map[string]*shelf{}}
}

// Search implements the search of whoever has the indexes in their own process.
func (l *Library) Search(ctx context.Context, q Query) ([]Hit, error) {
	index, err := l.Index(ctx, q.Scope.ProjectID)
	if err != nil {
		return nil, err
	}
	return index.Search(q), nil
}

// Index returns a project's index with every change committed so far.
func (l *Library) Index(ctx context.Context, projectID string) (*Index, error) {
	return l.Within(ctx, projectID, nil)
}

// Prepare starts the work of Index, and does not wait for it.
func (l *Library) Prepare(ctx context.Context, projectID string) error {
	last, err := l.source.LastChange(ctx)
	if err == nil {
		l.advance(ctx, projectID, last)
	}
	return err
}

// Within is Index for a caller that cannot wait out a large import:
// once impatient fires, an index that lags behind the ledger will do.
func (l *Library) Within(ctx context.Context, projectID string, impatient <-chan time.Time) (*Index, error) {
	last, err := l.source.LastChange(ctx)
	if err != nil {
		return nil, err
	}
	for {
		index, pending := l.advance(ctx, projectID, last)
		if pending == nil {
			return index, nil
		}
		if index == nil {
			impatient = nil
		}
		select {
		case <-impatient:
			return index, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-pending.done:
			if pending.err != nil {
				return nil, pending.err
			}
		}
	}
}

// Refresh starts bringing every index up to date before anyone asks, and drops those long unused.
// Indexes that lag alike share one reading of the changes.
func (l *Library) Refresh(ctx context.Context) error {
	l.mu.Lock()
	maps.DeleteFunc(l.shelves, func(_ string, s *shelf) bool { return time.Since(s.used) > shelfLife })
	empty := len(l.shelves) == 0
	l.mu.Unlock()
	if empty {
		return nil
	}
	last, err := l.source.LastChange(ctx)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	lagging := map[int64][]*shelf{}
	for _, s := range l.shelves {
		if s.index != nil && s.seq < last && s.sync == nil {
			lagging[s.seq] = append(lagging[s.seq], s)
		}
	}
	for _, shelves := range lagging {
		l.start(ctx, last, shelves...)
	}
	return nil
}

// advance returns a project's index as it is and, if that is behind last, the update to wait for.
func (l *Library) advance(ctx context.Context, projectID string, last int64) (*Index, *update) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.shelves[projectID]
	if s == nil {
		s = &shelf{projectID: projectID}
		l.shelves[projectID] = s
	}
	s.used = time.Now()
	if s.index != nil && s.seq >= last {
		return s.index, nil
	}
	if s.sync == nil {
		l.start(ctx, last, s)
	}
	return s.index, s.sync
}

// start updates shelves that stand at one change. The caller holds the lock.
// The update outlives ctx, so that a hook that gives up leaves the index ready for the next.
func (l *Library) start(ctx context.Context, last int64, shelves ...*shelf) {
	running, after := &update{done: make(chan struct{})}, shelves[0].seq
	followers := make([]*follower, len(shelves))
	for i, s := range shelves {
		s.sync, followers[i] = running, &follower{projectID: s.projectID, index: s.index}
	}
	go func() {
		err := l.catchUp(context.WithoutCancel(ctx), followers, after, last)
		l.mu.Lock()
		defer l.mu.Unlock()
		for i, s := range shelves {
			if s.sync = nil; err == nil {
				s.index, s.seq = followers[i].index, last
			}
		}
		running.err = err
		close(running.done)
	}()
}

// catchUp gives the followers the changes in (after, upTo], and a new index to each that is left without one.
func (l *Library) catchUp(ctx context.Context, followers []*follower, after, upTo int64) error {
	if followers[0].index != nil {
		forgotten, err := l.source.ForgottenCards(ctx, after, upTo)
		if err != nil {
			return err
		}
		for _, f := range followers {
			for _, id := range forgotten {
				f.remove(id)
			}
		}
		if err := shelve(l.source.ChangedCards(ctx, after, upTo), followers...); err != nil {
			return err
		}
	}
	for _, f := range followers {
		if f.index == nil {
			f.index = l.newIndex()
			if err := shelve(l.source.ProjectCards(ctx, f.projectID), f); err != nil {
				return err
			}
		}
	}
	return nil
}

// follower is a project's index during an update.
type follower struct {
	projectID string
	index     *Index // nil if it must be built anew
	removed   int
}

func (f *follower) remove(id string) {
	if f.index != nil && f.index.Remove(id) {
		if f.removed++; f.removed > mostRemovals {
			f.index, f.removed = nil, 0
		}
	}
}

func shelve(pages iter.Seq2[[]domain.Card, error], followers ...*follower) error {
	for cards, err := range pages {
		if err != nil {
			return err
		}
		for _, f := range followers {
			for i := range cards {
				if card := &cards[i]; !card.Global && card.ProjectID != f.projectID {
					f.remove(card.ID) // it may have been merged away
				} else if f.index != nil {
					f.index.Put(*card)
				}
			}
		}
	}
	return nil
}
