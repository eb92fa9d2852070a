package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/report"
	"github.com/tacit-memory/tacit/metrics"
)

func (c *cli) healthCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "health",
		Short:   "Run the health checks; exit 0, 1 (warn) or 2 (alert)",
		Long:    "A ledger or settings that cannot be read are an alert. With --json, each check is a line.",
		Example: "  tacit health || notify-send 'Tacit needs a look'",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			level, err := c.health(cmd.Context())
			if err != nil {
				c.notef("tacit: %v", err)
				level = domain.LevelAlert
			}
			return exitError(level)
		},
	}
}

func (c *cli) health(ctx context.Context) (domain.Level, error) {
	s, err := c.open(ctx)
	if err != nil {
		return 0, err
	}
	health, err := s.Monitor().Health(ctx)
	if err != nil {
		return 0, err
	}
	if c.json {
		return health.Status, printJSON(c, health.Checks...)
	}
	return health.Status, c.printHealth(ctx, s, health)
}

func (c *cli) printHealth(ctx context.Context, s session, health metrics.Health) error {
	budget, err := s.Monitor().Budget(ctx)
	if err != nil {
		return err
	}
	backlog, err := s.Ledger.Backlog(ctx)
	if err != nil {
		return err
	}
	checks := []string{"CHECK\tVALUE\tWARN\tALERT\tSTATUS"}
	notes := []string{"Captured\t" + report.Ago(health.LastCapture), "Today\t" + budgetText(budget)}
	for _, check := range health.Checks {
		checks = append(checks, fmt.Sprintf("%s\t%s\t%g\t%g\t%s", check.Name, report.Decimal(check.Value), check.Warn, check.Alert, check.Status))
		if check.Advice != "" {
			notes = append(notes, "To do\t"+check.Advice)
		}
	}
	// Waiting fails no check, but nobody should read "ok" and think that Tacit is learning.
	if stalled := slices.DeleteFunc(backlog, func(jobs domain.Backlog) bool { return jobs.Reason == "" }); len(stalled) > 0 {
		notes = append(notes, "Work\t"+strings.ReplaceAll(backlogText(stalled, ""), "\n", "\n\t"))
	}
	c.printf("%s\n\n%s", table(checks...), table(notes...))
	return nil
}

func budgetText(b metrics.Budget) string {
	return fmt.Sprintf("%s of %s background tokens, %d of %d automatic analyses",
		report.Whole(b.Tokens.Used), report.Whole(b.Tokens.Cap), b.Analyses.Used, b.Analyses.Cap)
}
