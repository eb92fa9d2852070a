package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
)

func (c *cli) proveCommand() *cobra.Command {
	start := c.proofAction("start", "Start a proof", (*steering.Service).StartProof)
	cmd := &cobra.Command{
		Use:   "prove [ID|LANE]",
		Short: "Measure whether a directive or the whispers help, against a control group",
		Long: "What is being proved is left out of a random share of new conversations, until the correction\n" +
			"rates show that it helps or harms, or stay unclear. Learned directives are proved without asking.\n" +
			"A LANE is whispers for all of them, or one of fast, queued, failure and standing.\n" +
			"With no argument, it lists the proofs. Set proof.enabled = false to hold nothing out.",
		Example: "  tacit prove\n  tacit prove " + exampleDirective + "\n  tacit prove whispers\n  tacit prove stop whispers",
		Args:    takes(0, 1), ValidArgsFunction: c.completeProof,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return start.RunE(cmd, args)
			}
			return c.withSession(c.listProofs)(cmd, args)
		},
	}
	cmd.AddCommand(start, c.proofAction("stop", "End a proof with no verdict", (*steering.Service).StopProof))
	return cmd
}

func (c *cli) listProofs(ctx context.Context, s session, _ []string) error {
	proofs, err := s.Steering.Proofs(ctx, domain.Self)
	if err != nil {
		return err
	}
	return emitEach(c, proofs, "Nothing is being proved. A learned directive is, once it passes its trial; `tacit prove --help` tells how to ask.", describeProof)
}

func describeProof(p steering.Proof) string { return fmt.Sprintf("%-12s  %s", p.Subject, p.Summary) }

func (c *cli) proofAction(verb, short string, act func(*steering.Service, context.Context, string, string) (steering.Proof, error)) *cobra.Command {
	return &cobra.Command{
		Use: verb + " ID|LANE", Short: short, Example: "  tacit prove " + verb + " whispers", Args: takes(1, 1), ValidArgsFunction: c.completeProof,
		RunE: c.withSession(func(ctx context.Context, s session, args []string) error {
			proof, err := act(s.Steering, ctx, domain.Self, args[0])
			if errors.Is(err, domain.ErrNotFound) {
				return fmt.Errorf("%s is neither a directive's id nor one of %v", args[0], domain.ProofLanes())
			} else if err != nil {
				return err
			}
			return errors.Join(c.emit(proof, "%s", describeProof(proof)), s.startSteering(ctx))
		}),
	}
}

func (c *cli) completeProof(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	completions, directive := c.completeDirective(cmd, args, typed)
	for _, lane := range domain.ProofLanes() {
		completions = append(completions, string(lane))
	}
	return completions, directive
}
