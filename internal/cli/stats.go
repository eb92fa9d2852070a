package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/report"
	"github.com/tacit-memory/tacit/metrics"
)

func (c *cli) statsCommand() *cobra.Command {
	var days int
	cmd := &cobra.Command{
		Use:     "stats [--days N]",
		Short:   "Show each day's work, and what it spent against the caps",
		Long:    "Days are local. With --json each day is a line, oldest first, and today's has the budget.",
		Example: "  tacit stats --days 30",
		Args:    takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			stats, err := s.Monitor().Stats(ctx, days)
			if err != nil {
				return err
			}
			if !c.json {
				c.printf("%s", statsText(stats))
				return nil
			}
			lines := make([]statsLine, len(stats.Days))
			for i, day := range stats.Days {
				lines[i].Figures = day
			}
			lines[len(lines)-1].Budget = &stats.Budget
			return printJSON(c, lines...)
		}),
	}
	cmd.Flags().IntVar(&days, "days", 7, "how many days, ending with today")
	return cmd
}

type statsLine struct {
	metrics.Figures
	Budget *metrics.Budget `json:"budget,omitempty"`
}

func statsText(stats metrics.Stats) string {
	var sections []string
	for _, t := range []report.Table{report.Daily(stats), report.Spend(stats)} {
		rows := []string{strings.ToUpper(strings.Join(t.Head, "\t"))}
		for _, row := range t.Rows {
			rows = append(rows, strings.Join(row, "\t"))
		}
		if len(t.Rows) > 0 {
			sections = append(sections, table(rows...))
		}
	}
	var notes []string
	for _, breakdown := range report.Breakdowns(stats.Total) {
		notes = append(notes, breakdown.Title+"\t"+breakdown.String())
	}
	return strings.Join(append(sections, table(append(notes, "Today\t"+budgetText(stats.Budget))...)), "\n\n")
}
