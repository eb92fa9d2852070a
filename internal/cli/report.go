package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/report"
)

func (c *cli) reportCommand() *cobra.Command {
	var days int
	var out string
	cmd := &cobra.Command{
		Use:     "report [--out DIR] [--days N]",
		Short:   "Write health and stats as report.html and metrics.json",
		Long:    "Both files hold numbers and fixed labels only, so they are safe to pass on.",
		Example: "  tacit report --out /tmp/tacit",
		Args:    takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			r, err := report.New(ctx, s.Monitor(), days)
			if err != nil {
				return err
			}
			files, err := r.Write(out)
			if err != nil {
				return err
			}
			return c.emit(files, "Wrote %s and %s.", files.Page, files.Figures)
		}),
	}
	cmd.Flags().StringVar(&out, "out", ".", "the folder to write to")
	cmd.Flags().IntVar(&days, "days", 30, "how many days, ending with today")
	return cmd
}
