package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/report"
)

func (c *cli) waitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "wait",
		Short:   "Start all pending work now, and return when it has settled or is waiting",
		Example: "  tacit wait && tacit search deploy",
		Args:    takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			left, err := s.daemon.Settle(ctx, s.Ledger, nil)
			if err != nil {
				return err
			}
			return c.emit(unsettled{len(left) == 0, left}, "%s", backlogText(left, "All work has settled."))
		}),
	}
}

// unsettled is what a command that waited has left behind.
type unsettled struct {
	Settled bool             `json:"settled"`
	Backlog []domain.Backlog `json:"backlog,omitempty"`
}

func backlogText(backlog []domain.Backlog, empty string) string {
	if len(backlog) == 0 {
		return empty
	}
	var rows []string
	for _, jobs := range backlog {
		rows = append(rows, fmt.Sprintf("%s\t%s", report.Count(jobs.Jobs, jobs.Kind.Noun()), jobs.State(time.Now())))
	}
	return table(rows...)
}

// catchUp has the daemon read the transcripts to their ends. If it cannot, the command goes on with a warning.
func (c *cli) catchUp(ctx context.Context, s session) {
	if err := s.daemon.CatchUp(ctx, s.Ledger); err != nil {
		c.notef("The latest turns may not be read yet: %v", err)
	}
}
