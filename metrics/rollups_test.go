package metrics_test

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

func TestStats_OutliveTheirRecords(t *testing.T) {
	inEachLedger(t, func(w *world) {
		today, cost := w.now, 0.25
		for i, ago := range []int{200, 100, 99, 4, 3, 2, 1, 0} {
			w.now = today.AddDate(0, 0, -ago).Add(time.Duration(i-7) * time.Hour)
			w.attempts(i+1, domain.Attempt{BatchID: "b", State: domain.BatchHeld, Reason: domain.TurnFailed, Duration: time.Duration(i) * time.Second})
			w.proposals(i, domain.Rejected, domain.UnresolvableEvidence)
			w.call(domain.ForObserving, domain.Background, domain.RunOK, 10*i, &cost)
			require.NoError(w, w.ledger.RecordWhispers(w.Context(), []domain.Whisper{{ID: rand.Text(), Lane: domain.LaneFast, Delivered: true, At: w.now}}, nil))
		}
		want, err := w.Stats(w.Context(), 365)
		require.NoError(w, err)
		require.Equal(w, 36, want.Total.Batches)

		prune := func(before time.Time, attemptsLeft int) {
			require.NoError(w, w.ledger.PruneRecords(w.Context(), before))
			left, err := w.ledger.Attempts(w.Context(), "c")
			require.NoError(w, err)
			require.Len(w, left, attemptsLeft)
			got, err := w.Stats(w.Context(), 365)
			require.NoError(w, err)
			require.Equal(w, want, got)
		}
		prune(today, 36) // nothing goes before it is rolled up
		for range 2 {
			require.NoError(w, w.ledger.RollUp(w.Context()))
			prune(today.AddDate(0, 0, -90), 30)
		}
		prune(today, 21)

		w.now = today.In(time.FixedZone("", -9*3600-1800)).AddDate(0, 0, 5) // the user has moved
		require.NoError(w, w.ledger.RollUp(w.Context()))
		moved, err := w.Stats(w.Context(), 365)
		require.NoError(w, err)
		require.Equal(w, want.Total, moved.Total)
	})
}
