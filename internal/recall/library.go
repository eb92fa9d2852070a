package recall

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// shelfLife is how long the index of a project that nobody asks about stays in memory.
const shelfLife = 2 * time.Hour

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
	index *Index // nil until it is whole
	seq   int64
	used  time.Time
	sync  *update // the one that is running, if any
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
		l.advance(ctx, projectID, last, true)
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
		index, pending := l.advance(ctx, projectID, last, true)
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
func (l *Library) Refresh(ctx context.Context) error {
	l.mu.Lock()
	var projects []string
	for projectID, s := range l.shelves {
		if time.Since(s.used) > shelfLife {
			delete(l.shelves, projectID)
		} else {
			projects = append(projects, projectID)
		}
	}
	l.mu.Unlock()
	if len(projects) == 0 {
		return nil
	}
	last, err := l.source.LastChange(ctx)
	if err != nil {
		return err
	}
	for _, projectID := range projects {
		l.advance(ctx, projectID, last, false)
	}
	return nil
}

// advance returns a project's index as it is and, if that is behind last, the update to wait for.
// The update outlives ctx, so that a hook that gives up leaves the index ready for the next.
func (l *Library) advance(ctx context.Context, projectID string, last int64, asked bool) (*Index, *update) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.shelves[projectID]
	if s == nil {
		s = &shelf{used: time.Now()}
		l.shelves[projectID] = s
	}
	if asked {
		s.used = time.Now()
	}
	if s.index != nil && s.seq >= last {
		return s.index, nil
	}
	if s.sync == nil {
		s.sync = &update{done: make(chan struct{})}
		go l.update(context.WithoutCancel(ctx), s, *s, projectID, last)
	}
	return s.index, s.sync
}

func (l *Library) update(ctx context.Context, s *shelf, was shelf, projectID string, last int64) {
	index := was.index
	var err error
	if index == nil {
		index = l.newIndex()
		err = shelve(index, projectID, l.source.ProjectCards(ctx, projectID))
	} else {
		err = l.follow(ctx, index, projectID, was.seq, last)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		s.index, s.seq = index, last
	}
	s.sync, was.sync.err = nil, err
	close(was.sync.done)
}

func (l *Library) follow(ctx context.Context, index *Index, projectID string, after, upTo int64) error {
	forgotten, err := l.source.ForgottenCards(ctx, after, upTo)
	if err != nil {
		return err
	}
	for _, id := range forgotten {
		index.Remove(id)
	}
	return shelve(index, projectID, l.source.ChangedCards(ctx, after, upTo))
}

func shelve(index *Index, projectID string, pages iter.Seq2[[]domain.Card, error]) error {
	for cards, err := range pages {
		if err != nil {
			return err
		}
		belong := cards[:0]
		for _, card := range cards {
			if card.Global || card.ProjectID == projectID {
				belong = append(belong, card)
			} else {
				index.Remove(card.ID) // it may have been merged away
			}
		}
		index.Put(belong...)
	}
	return nil
}
