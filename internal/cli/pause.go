package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
)

func (c *cli) pauseCommand() *cobra.Command {
	cmd := c.pausing(func(ctx context.Context, h here, project bool) error {
		if project {
			return h.Ledger.Pause(ctx, h.scope.ProjectID)
		}
		return h.Ledger.Pause(ctx, "")
	})
	cmd.Use, cmd.Short = "pause", "Stop capturing, everywhere or in this project"
	cmd.Long = "What happens during a pause is never read, not even by a later `tacit ingest`. Whispers go on."
	cmd.Example = "  tacit pause\n  tacit pause --project"
	return cmd
}

func (c *cli) resumeCommand() *cobra.Command {
	cmd := c.pausing(func(ctx context.Context, h here, project bool) error {
		if project {
			return h.Ledger.Resume(ctx, h.scope.ProjectID)
		}
		return h.Ledger.Resume(ctx, h.scope.ProjectID, "")
	})
	cmd.Use, cmd.Short = "resume", "Capture again, everywhere and in this project"
	cmd.Example = "  tacit resume"
	return cmd
}

// pausing makes a command that changes the pauses and then says which of them last.
func (c *cli) pausing(change func(ctx context.Context, h here, project bool) error) *cobra.Command {
	var project bool
	cmd := &cobra.Command{
		Args: takes(0, 0),
		RunE: c.inProject(func(ctx context.Context, h here, _ []string) error {
			// Each line belongs to the side of the change that it was written on.
			c.catchUp(ctx, h.session)
			if err := change(ctx, h, project); err != nil {
				return err
			}
			pauses, err := h.Ledger.OpenPauses(ctx)
			if err != nil {
				return err
			}
			return emitEach(c, pauses, "Tacit is capturing everywhere.", func(p domain.Pause) string {
				return "Capture is paused " + h.pauseText(ctx, p) + "."
			})
		}),
	}
	cmd.Flags().BoolVar(&project, "project", false, "only in the project of the current folder")
	return cmd
}

// pauseText says where a pause holds, and how to end it.
func (s session) pauseText(ctx context.Context, p domain.Pause) string {
	since := p.StartedAt.Local().Format(time.DateTime)
	if p.Subject == "" {
		return "everywhere since " + since + "; `tacit resume` ends that"
	}
	paused, _ := s.Ledger.Project(ctx, p.Subject) // a failure only loses the name
	return fmt.Sprintf("in %s since %s; `tacit resume` in %s ends that", paused.Name, since, paused.Root)
}
