package repo_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func TestMigrate_AFailureLeavesTheLedgerAsItWas(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		const sound = "CREATE TABLE later (id TEXT);"
		require.ErrorContains(t, l.MigrateFurther(t.Context(), sound+"DELETE FROM people; SELECT * FROM nowhere;"), "9999_later.sql")
		_, err := l.Person(t.Context(), domain.Self)
		require.NoError(t, err)
		require.NoError(t, l.MigrateFurther(t.Context(), sound), "the table was left behind")
	})
}

func TestOpen_RefusesANewerLedgerUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	l, err := repo.OpenSQLite(t.Context(), path)
	require.NoError(t, err)
	require.NoError(t, l.MigrateFurther(t.Context(), "CREATE TABLE later (id TEXT)"))
	require.NoError(t, l.Close())
	before, err := os.ReadFile(path)
	require.NoError(t, err)

	_, err = repo.OpenSQLite(t.Context(), path)
	require.ErrorIs(t, err, repo.ErrNewerLedger)
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, before, after)
}

func TestOpen_RefusesANewerPostgresLedger(t *testing.T) {
	address := repotest.PostgresURL(t)
	l, err := repo.OpenPostgres(t.Context(), address)
	require.NoError(t, err)
	defer l.Close()
	require.NoError(t, l.MigrateFurther(t.Context(), "CREATE TABLE later (id TEXT)"))
	_, err = repo.OpenPostgres(t.Context(), address)
	require.ErrorIs(t, err, repo.ErrNewerLedger)
}
