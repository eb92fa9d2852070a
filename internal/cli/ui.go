package cli

import (
	"context"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
)

func (c *cli) uiCommand() *cobra.Command {
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Open the page that shows and controls everything",
		Long: "The daemon serves the page on 127.0.0.1 until it ends, and stays while the page is open.\n" +
			"The address holds a token: whoever on this machine has it can read and change all that Tacit keeps.",
		Example: "  tacit ui\n  tacit ui --no-open",
		Args:    takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			address, err := s.daemon.Page(ctx)
			if err != nil {
				return err
			}
			if err := c.emit(address, "%s", address.URL); err != nil || noOpen {
				return err
			}
			if err := openBrowser(address.Once); err != nil {
				c.notef("No browser could be started, so open that address yourself: %v", err)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "print the address without starting a browser")
	return cmd
}

// openBrowser waits only long enough to hear of a failure, since xdg-open may last as long as the browser.
func openBrowser(address string) error {
	browser.Stdout, browser.Stderr = nil, nil
	failure := make(chan error, 1)
	go func() { failure <- browser.OpenURL(address) }()
	select {
	case err := <-failure:
		return err
	case <-time.After(time.Second):
		return nil
	}
}
