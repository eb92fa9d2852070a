package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

func (c *cli) forgetCommand() *cobra.Command {
	var project bool
	cmd := &cobra.Command{
		Use:   "forget ID",
		Short: "Erase a card, a conversation or a project for good",
		Long: "ID is a card's, a conversation's (Tacit's or the client's session id) or a project's.\n" +
			"The words leave Tacit's files, and reading the transcripts again does not bring them back.\n" +
			"The client's own transcripts are not touched.",
		Example: "  tacit forget c_91be02d47a10f3c2\n  tacit forget --project",
		Args:    takes(0, 1), ValidArgsFunction: c.completeCard,
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			if project == (len(args) == 1) {
				return errors.New("give either an ID or --project")
			}
			// What was said a moment ago must be in the ledger to be erased from it.
			c.catchUp(ctx, h.session)
			target, err := h.Memory.Forgettable(ctx, h.scope, append(args, h.scope.ProjectID)[0])
			if err != nil {
				return err
			}
			if err := c.confirm("Erase " + target.What + "? This cannot be undone."); err != nil {
				return err
			}
			result, err := target.Forget(ctx)
			if err != nil {
				return err
			}
			return c.emit(result, "%s", strings.Join(append([]string{"Forgot " + target.What + "."}, result.Remains()...), "\n"))
		}),
	}
	cmd.Flags().BoolVar(&project, "project", false, "forget the project of the current folder")
	return cmd
}
