package steering_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestMarksOfTwoDetectorsAreNotCompared(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	open := func() *repo.Ledger {
		ledger, err := repo.OpenSQLite(t.Context(), path)
		require.NoError(t, err)
		t.Cleanup(func() { ledger.Close() })
		return ledger
	}
	r := newRig(t, open())
	r.distills(scripted.Args{"text": runTests}, scripted.Args{"text": smallDiff})
	r.play(r.conversation("/shop"), repeat(20, clean("add a page"))...)
	r.teach("/shop")
	trend, err := r.Trend(r.ctx, domain.Self)
	require.NoError(t, err)
	require.Empty(t, trend.Caveat())

	// The ledger as the release before left it, in mid-trial, and then upgraded.
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(`DROP TABLE detector_changes; DROP TABLE restrictions; DELETE FROM migrations WHERE name = '0011_steering.sql';
		ALTER TABLE rewrites DROP COLUMN pooled_in; ALTER TABLE rewrites DROP COLUMN failure;
		UPDATE directives SET body = json_remove(body, '$.trial.baseline_from')`)
	require.NoError(t, err)
	open()

	talk := func(turns, corrections int) {
		c := r.conversation("/shop")
		r.open(c, steering.Opening{})
		r.play(c, append(repeat(corrections, corrected(clean("add a page"), "no")), repeat(turns-corrections, clean("add a page"))...)...)
	}
	talk(20, 6)
	require.Equal(t, domain.DirectiveActive, r.directives()[0].State, "a keener detector retires nothing")
	receipt, err := r.Receipt(r.ctx, domain.Self, r.directives()[0].ID)
	require.NoError(t, err)
	require.Contains(t, receipt.String(), "only messy turns decide")
	trend, err = r.Trend(r.ctx, domain.Self)
	require.NoError(t, err)
	require.Contains(t, trend.Caveat(), "changed on 2026-06-03")

	talk(10, 6)
	require.Equal(t, "retired: corrections rose 30% → 60%", r.directives()[1].Status, "a baseline of new marks counts again")
}
