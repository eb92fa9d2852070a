package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/memory"
)

func (c *cli) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Add cards to this project from a file",
		Long: "Each line of FILE is a JSON object: one from `tacit export`, or at least bucket, title, fields\n" +
			"and quote, and optionally id, body, date and global. With a wrong line, nothing is imported.",
		Example: "  tacit import cards.jsonl\n  (cd ../old && tacit export) | tacit import -",
		Args:    takes(1, 1),
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			drafts, err := c.readDrafts(args[0])
			var result memory.Imported
			if err == nil {
				result, err = h.Memory.Import(ctx, h.scope, drafts)
			}
			if err != nil {
				return fmt.Errorf("nothing was imported from %s: %w", args[0], err)
			}
			c.readyIndex(ctx, h)
			return c.emit(result, "Imported %s; %d already known.", count(result.Added, "card"), result.Known)
		}),
	}
}

func (c *cli) readDrafts(path string) ([]memory.Draft, error) {
	if path == "-" {
		return memory.ReadJSONL(c.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return memory.ReadJSONL(file)
}

func (c *cli) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "export",
		Short:   "Print this project's cards, and the global ones, as JSON Lines",
		Example: "  tacit export > cards.jsonl",
		Args:    takes(0, 0),
		RunE: c.inProject(func(ctx context.Context, h here, _ []string) error {
			out := bufio.NewWriter(c.stdout)
			return errors.Join(h.Memory.Export(ctx, h.scope, out), out.Flush())
		}),
	}
}
