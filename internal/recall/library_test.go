package recall_test

import (
	"context"
	"fmt"
	"iter"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

// stocked is a library over a real ledger, which counts the readings of changes.
type stocked struct {
	*repo.Ledger
	t        *testing.T
	library  *recall.Library
	readings atomic.Int32
}

func newStocked(t *testing.T) *stocked {
	s := &stocked{Ledger: repotest.SQLite(t), t: t}
	s.library = recall.NewLibrary(s, func() *recall.Index { return recall.NewIndex() })
	return s
}

func (s *stocked) ChangedCards(ctx context.Context, after, upTo int64) iter.Seq2[[]domain.Card, error] {
	s.readings.Add(1)
	return s.Ledger.ChangedCards(ctx, after, upTo)
}

func (s *stocked) add(projectID string, n int) {
	cards := make([]domain.Card, n)
	for i := range cards {
		cards[i] = domain.Card{ID: fmt.Sprint(projectID, i), ProjectID: projectID, Bucket: domain.Decision, Title: "walrus", Quotes: []domain.Quote{{Text: "yes"}}}
	}
	require.NoError(s.t, s.PutCards(s.t.Context(), cards, nil))
}

func (s *stocked) index(projectID string) *recall.Index {
	index, err := s.library.Index(s.t.Context(), projectID)
	require.NoError(s.t, err)
	return index
}

func (s *stocked) found(projectID string) int {
	return len(s.index(projectID).Search(recall.Query{Text: "walrus", Scope: domain.Scope{ProjectID: projectID}, Limit: 5000}))
}

func TestLibrary_ManyProjectsShareOneReadingOfTheChanges(t *testing.T) {
	s := newStocked(t)
	for _, projectID := range []string{"a", "b", "c"} {
		require.Zero(t, s.found(projectID))
	}
	s.add("a", 1)
	s.add("b", 2)
	require.NoError(t, s.library.Refresh(t.Context()))
	require.Equal(t, []int{1, 2, 0}, []int{s.found("a"), s.found("b"), s.found("c")})
	require.EqualValues(t, 1, s.readings.Load())
}

func TestLibrary_AnIndexThatLosesManyCardsIsBuiltAnew(t *testing.T) {
	s := newStocked(t)
	s.add("large", 1200)
	s.add("small", 2)
	large, small := s.index("large"), s.index("small")

	require.NoError(t, s.MergeProjects(t.Context(), "large", "small"))
	require.Equal(t, []int{0, 1202}, []int{s.found("large"), s.found("small")})
	require.NotSame(t, large, s.index("large"))
	require.Same(t, small, s.index("small"))

	_, err := s.ForgetProject(t.Context(), "small")
	require.NoError(t, err)
	s.add("small", 1)
	require.Equal(t, 1, s.found("small"))
	require.NotSame(t, small, s.index("small"))
}
