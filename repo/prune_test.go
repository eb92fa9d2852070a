package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

func TestPruneDigests_GivesBackTheRoomOfTheText(t *testing.T) {
	l, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	require.NoError(t, err)
	defer l.Close()
	const turns = 1000
	capture := Capture{Conversation: domain.Conversation{ID: "c", PersonID: domain.Self}}
	for i := range turns {
		capture.Digests = append(capture.Digests, domain.Digest{ID: strconv.Itoa(i), ModelSteps: i, TurnText: domain.TurnText{Prompt: strings.Repeat("word ", 150)}})
	}
	require.NoError(t, l.write(t.Context(), "fill", func(ctx context.Context, tx bun.Tx) error {
		return errors.Join(l.capture(ctx, tx, capture), execAll(ctx, tx, true, "UPDATE turns SET examined = ?0"))
	}))
	require.NoError(t, l.PruneDigests(t.Context(), 10))

	var bytes, steps, withText int
	require.NoError(t, l.db.NewRaw(`SELECT (SELECT SUM(pgsize) FROM dbstat WHERE name = 'turns'),
		SUM(model_steps), COUNT(*) FILTER (WHERE prompt <> '') FROM turns`).Scan(t.Context(), &bytes, &steps, &withText))
	require.Equal(t, [2]int{turns * (turns - 1) / 2, 10}, [2]int{steps, withText})
	require.Less(t, bytes/turns, 170)
}

func TestShrink_GivesBackAMostlyEmptyFileOnly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	l, err := OpenSQLite(t.Context(), path)
	require.NoError(t, err)
	defer l.Close()
	megabytesAfter := func(statements string) int64 {
		require.NoError(t, exec(l.db.ExecContext(t.Context(), statements+"; PRAGMA wal_checkpoint")))
		require.NoError(t, l.Shrink(t.Context()))
		info, err := os.Stat(path)
		require.NoError(t, err)
		return info.Size() >> 20
	}
	require.EqualValues(t, 36, megabytesAfter("CREATE TABLE filler AS SELECT zeroblob(12 << 20) FROM (VALUES (1), (2), (3))"))
	require.EqualValues(t, 36, megabytesAfter("DELETE FROM filler WHERE rowid < 3"))
	require.Zero(t, megabytesAfter("DROP TABLE filler"))
	_, err = l.Person(t.Context(), domain.Self)
	require.NoError(t, err)
}
