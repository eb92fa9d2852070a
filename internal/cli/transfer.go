package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/report"
)

func (c *cli) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Add cards to this project from a file",
		Long: "Each line of FILE is a JSON object: one from `tacit export`, or at least bucket, title, fields\n" +
			"and quote, and optionally id, body, date and global. With a wrong line, nothing is imported.\n" +
			"FILE may also be a CLAUDE.md or AGENTS.md, or Claude Code's memory folder: each rule in it\n" +
			"becomes a card that quotes its file and line.",
		Example: "  tacit import cards.jsonl\n  tacit import CLAUDE.md\n  tacit import ~/.claude/projects/-home-me-shop/memory\n  (cd ../old && tacit export) | tacit import -",
		Args:    takes(1, 1),
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			h.Memory.Cut = c.noteCut
			drafts, err := c.readDrafts(h.Memory, args[0])
			var result memory.Imported
			if err == nil {
				result, err = h.Memory.Import(ctx, h.scope, drafts)
			}
			if err != nil {
				return fmt.Errorf("nothing was imported from %s: %w", args[0], err)
			}
			c.readyIndex(ctx, h)
			_ = h.daemon.Warm(ctx) // only a head start
			return c.emit(result, "Imported %s; %d already known.", report.Count(result.Added, "card"), result.Known)
		}),
	}
}

func (c *cli) readDrafts(service memory.Service, path string) ([]memory.Draft, error) {
	if path == "-" {
		return memory.ReadJSONL(c.input)
	}
	return service.ReadPath(path)
}

func (c *cli) exportCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print this project's cards and the global ones",
		Long:    "JSON Lines hold every version, link and quote, for `tacit import`. Markdown holds the current cards, for a CLAUDE.md or AGENTS.md.",
		Example: "  tacit export > cards.jsonl\n  tacit export --format markdown >> AGENTS.md",
		Args:    takes(0, 0),
		RunE: c.inProject(func(ctx context.Context, h here, _ []string) error {
			out := bufio.NewWriter(c.stdout)
			switch strings.ToLower(format) {
			case "jsonl", "json":
				return errors.Join(h.Memory.Export(ctx, h.scope, plainJSON{out}), out.Flush())
			case "markdown", "md":
				text, err := h.Memory.Markdown(ctx, h.scope)
				if err != nil {
					return err
				}
				return c.emit(struct {
					Markdown string `json:"markdown"`
				}{text}, "%s", text)
			}
			return fmt.Errorf("--format is jsonl or markdown, not %q", format)
		}),
	}
	cmd.Flags().StringVar(&format, "format", "jsonl", "jsonl or markdown")
	return cmd
}
