package main

import (
	"database/sql"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

func (b *bench) ledgerOf(l *harness.Laptop) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(l.Home, "ledger.db")+"?_pragma=busy_timeout(30000)")
	require.NoError(b, err)
	return db
}

// ageRecords moves what is kept for 90 days 100 days back, before the latest roll-up.
func (b *bench) ageRecords(l *harness.Laptop) {
	db := b.ledgerOf(l)
	defer db.Close()
	_, err := db.Exec(`UPDATE whispers SET at = datetime(at, '-100 days');
		UPDATE proposals SET created_at = datetime(created_at, '-100 days');
		UPDATE attempts SET started_at = datetime(started_at, '-100 days');
		UPDATE runs SET started_at = datetime(started_at, '-100 days');
		UPDATE batches SET settled_at = datetime(settled_at, '-100 days') WHERE settled_at > '1970'`)
	require.NoError(b, err)
}

// keptForGood reports what stays of a folder's transcripts once their events are pruned.
func (b *bench) keptForGood(folder string) {
	l := harness.New(b, append(instantModel(b).Env(), "TACIT_MEMORY_KEEP_EVENTS=1s")...)
	l.Run("wait")
	empty := b.diskOf(l)
	l.Run("ingest", "--yes", folder)
	time.Sleep(time.Second)
	l.Run("wait")
	kept := 0
	for table, size := range b.diskOf(l) {
		kept += size - empty[table]
	}
	turns := harness.JSON[struct{ Turns int }](l, "status")[0].Turns
	report("  what stays of them after pruning", "%.1f MB, or %.1f kB a turn", float64(kept)/1e6, float64(kept)/1e3/float64(turns))
}

// disk is the bytes of each table in a ledger.
type disk map[string]int

func (b *bench) diskOf(l *harness.Laptop) disk {
	db := b.ledgerOf(l)
	defer db.Close()
	rows, err := db.Query("SELECT tbl_name, SUM(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY tbl_name")
	require.NoError(b, err)
	defer rows.Close()
	sizes := disk{}
	for rows.Next() {
		var table string
		var size int
		require.NoError(b, rows.Scan(&table, &size))
		sizes[table] = size
	}
	require.NoError(b, rows.Err())
	return sizes
}

func (b *bench) megabytesIn(folder string) (total float64) {
	require.NoError(b, filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil {
			total += float64(info.Size()) / 1e6
		}
		return nil
	}))
	return total
}
