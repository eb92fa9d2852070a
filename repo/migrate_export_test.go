package repo

import (
	"context"
	"testing/fstest"
)

// MigrateFurther does what a later release would, whose migrations are this one's and then script.
func (l *Ledger) MigrateFurther(ctx context.Context, script string) error {
	files := fstest.MapFS{"migrations/9999_later.sql": {Data: []byte(script)}}
	entries, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		files["migrations/"+entry.Name()] = &fstest.MapFile{}
	}
	return l.migrate(ctx, files)
}
