package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/build"
	"github.com/tacit-memory/tacit/internal/capture"
	"github.com/tacit-memory/tacit/internal/mcp"
)

func (c *cli) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Serve this project's memory to an agent, on standard input and output",
		Long:    "`tacit init` registers this server with your coding agents.",
		Example: "  claude mcp add --scope user tacit -- tacit mcp",
		Args:    takes(0, 0),
		RunE: c.inProject(func(ctx context.Context, h here, _ []string) error {
			server := mcp.Server{
				Memory: h.Memory, Sizes: h.Config.Memory, Place: h.place, Version: build.Version(),
				OffLimits: func() (bool, error) {
					_, cfg, err := c.settings()
					return capture.Service{NeverRead: cfg.Capture.Folders()}.OffLimits(h.place.Folder), err
				},
			}
			return server.Serve(ctx, c.stdin, c.stdout)
		}),
	}
}
