package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/doctor"
)

func (c *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Find and explain what is wrong",
		Long: "Runs each registered hook through to the daemon, reads each client's newest transcripts,\n" +
			"and makes one small call to the model. It exits 1 if a check fails.",
		Example: "  tacit doctor",
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.doctor(cmd.Context()) },
	}
}

func (c *cli) doctor(ctx context.Context) error {
	targets, err := c.targets(nil)
	if err != nil {
		return err
	}
	failed := false
	report := func(f doctor.Finding) {
		text := fmt.Sprintf("%-4s  %-23s  %s", f.Status, strings.TrimSpace(f.Client+" "+f.Check), f.Detail)
		if f.Fix != "" {
			text += fmt.Sprintf("\n%31s→ %s", "", f.Fix)
		}
		failed, err = failed || f.Status == doctor.Fail, errors.Join(err, c.emit(f, "%s", text))
	}
	if s, broken := c.open(ctx); broken != nil {
		report(doctor.Finding{Check: "home", Status: doctor.Fail, Detail: broken.Error(), Fix: "mend that setting or file; `tacit backup --help` says how to restore a ledger"})
	} else {
		doctor.Doctor{App: s.App, Launcher: s.daemon.Launcher, Targets: targets}.Examine(ctx, report)
	}
	if failed && err == nil {
		return exitError(1)
	}
	return err
}
