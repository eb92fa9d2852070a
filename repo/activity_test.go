package repo

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

func TestStatsAndHealthScanNoTableThatGrows(t *testing.T) {
	l, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	require.NoError(t, err)
	defer l.Close()
	now, numbered := time.Now(), strings.NewReplacer("$1", "?0", "$2", "?1").Replace
	for query, args := range map[string][]any{
		numbered(statesBetween): {now, now}, numbered(recordsBetween): {now, now}, numbered(spendBetween): {now, now}, firstRecordSince: {now},
		observerTimesBetween: {now, now, bun.List(domain.TriedStates())}, vitals: {holdingReasons(), now},
	} {
		var plan []struct {
			ID, Parent, Notused int
			Detail              string
		}
		require.NoError(t, l.db.NewRaw("EXPLAIN QUERY PLAN "+query, args...).Scan(t.Context(), &plan))
		require.NotEmpty(t, plan)
		for _, step := range plan {
			require.NotRegexp(t, `^SCAN (attempts|proposals|whispers|intents|analyses|turns|runs|reviews|t)\b`, step.Detail, query)
		}
	}
}
