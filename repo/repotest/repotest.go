// Package repotest opens real, empty ledgers for tests.
package repotest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun/driver/pgdriver"

	"github.com/tacit-memory/tacit/repo"
)

// Each runs test once on SQLite and once on PostgreSQL.
func Each(t *testing.T, test func(*testing.T, *repo.Ledger)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// SQLite returns a ledger in a file that is removed with the test.
func SQLite(t testing.TB) *repo.Ledger {
	t.Helper()
	ledger, err := repo.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	require.NoError(t, err)
	t.Cleanup(func() { ledger.Close() })
	return ledger
}

// Postgres returns a ledger at PostgresURL.
func Postgres(t testing.TB) *repo.Ledger {
	t.Helper()
	return PostgresAt(t, PostgresURL(t))
}

// PostgresAt opens the ledger at an address from PostgresURL, for a test that also needs that address.
func PostgresAt(t testing.TB, address string) *repo.Ledger {
	t.Helper()
	ledger, err := repo.OpenPostgres(t.Context(), address)
	require.NoError(t, err)
	t.Cleanup(func() { ledger.Close() })
	return ledger
}

// PostgresURL returns the address of an empty schema that is dropped with the test.
// It skips the test unless TACIT_TEST_POSTGRES names a server.
func PostgresURL(t testing.TB) string {
	t.Helper()
	server := os.Getenv("TACIT_TEST_POSTGRES")
	if server == "" {
		t.Skip("needs PostgreSQL: set TACIT_TEST_POSTGRES")
	}
	address, err := url.Parse(server)
	require.NoError(t, err)
	admin := sql.OpenDB(pgdriver.NewConnector(pgdriver.WithDSN(server)))
	schema := "test_" + strings.ToLower(rand.Text())
	_, err = admin.ExecContext(t.Context(), "CREATE SCHEMA "+schema)
	require.NoError(t, err)
	t.Cleanup(func() {
		defer admin.Close()
		_, err := admin.ExecContext(context.Background(), "DROP SCHEMA "+schema+" CASCADE")
		require.NoError(t, err)
	})
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}
