package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

func (c *cli) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup [FILE|FOLDER]",
		Short: "Copy the ledger, even while it is in use",
		Long: "The copy goes to your home folder unless you name a place. It holds all cards and digests,\n" +
			"and `tacit forget` does not reach it. To restore it, run `tacit stop`, delete ledger.db* in\n" +
			"TACIT_HOME, and put the copy there as ledger.db.",
		Example: "  tacit backup\n  tacit backup /mnt/backups/tacit.db",
		Args:    takes(0, 1),
		RunE: c.withSession(func(ctx context.Context, s session, args []string) error {
			path, err := c.backupPath(s, args)
			if err != nil {
				return err
			}
			if err := s.Ledger.Backup(ctx, path); err != nil {
				return err
			}
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			return c.emit(struct {
				Path  string `json:"path"`
				Bytes int64  `json:"bytes"`
			}{path, info.Size()}, "Wrote %s (%s).", path, humanize.Bytes(uint64(info.Size())))
		}),
	}
}

func (c *cli) backupPath(s session, args []string) (string, error) {
	path, err := filepath.Abs(cmp.Or(append(args, c.env.UserHome())...))
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, time.Now().Format("tacit-2006-01-02-150405.db"))
	}
	existing, err := os.Stat(path)
	if err != nil {
		return path, nil
	}
	if !existing.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if live, err := os.Stat(s.Home.Ledger() + suffix); err == nil && os.SameFile(existing, live) {
			return "", fmt.Errorf("%s is the ledger itself; name another file", path)
		}
	}
	return path, c.confirm("Replace " + path + "?")
}
