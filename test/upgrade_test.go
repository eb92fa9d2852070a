package test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/harness"
)

// testdata/released holds a ledger that the first release wrote, and that release's answers to some commands.
func TestUpgrade_AReleasedLedgerOpensWhole(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		l := harness.New(t, "TZ=UTC")
		opensWhole(t, l, "sqlite", l.Write(".tacit/ledger.db", ""))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		address := repotest.PostgresURL(t)
		opensWhole(t, harness.New(t, "TZ=UTC", "TACIT_DATABASE_URL="+address), "pg", address)
	})
}

func opensWhole(t *testing.T, l *harness.Laptop, driver, address string) {
	released := func(name string) string {
		text, err := os.ReadFile(filepath.Join("testdata", "released", name))
		require.NoError(t, err)
		return strings.ReplaceAll(string(text), "/home/dev", l.HOME)
	}
	db, err := sql.Open(driver, address)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), released("ledger.sql"))
	require.NoError(t, err)
	require.NoError(t, db.Close())

	answersAsBefore := func() {
		printed := map[string][]any{}
		for text := range strings.Lines(released("answers.jsonl")) {
			var old struct {
				Command string
				Line    any
			}
			require.NoError(t, json.Unmarshal([]byte(text), &old))
			if printed[old.Command] == nil {
				printed[old.Command] = harness.JSON[any](l, strings.Fields(old.Command)...)
			}
			require.True(t, slices.ContainsFunc(printed[old.Command], func(line any) bool { return extends(line, old.Line) }), text)
		}
	}
	answersAsBefore()
	l.Run("wait") // rolls up and prunes the old records
	answersAsBefore()

	require.Contains(t, l.Run("ingest", "--yes", l.Samples()), "0 new turns, 0 new events")
	c, section := opened(l)
	require.Contains(t, section, testFirst)
	require.Contains(t, section, "short commit subjects")
	require.Contains(t, c.Prompt("how do I publish the tarballs?"), "contradicts foe")
}

// extends reports whether a JSON value is an older one, but for keys that were added since.
func extends(value, old any) bool {
	switch old := old.(type) {
	case map[string]any:
		object, _ := value.(map[string]any)
		for key := range old {
			if !extends(object[key], old[key]) {
				return false
			}
		}
		return object != nil
	case []any:
		list, _ := value.([]any)
		return slices.EqualFunc(list, old, extends)
	case float64:
		number, ok := value.(float64)
		return ok && float32(number) == float32(old) // the databases add up in different orders
	}
	return value == old
}
