package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// takes checks the number of arguments, and shows how the command is used when it is wrong. A negative most is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 0 && most == 0 && cmd.HasSubCommands():
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return fmt.Errorf("`%s` has no command %q; it has %s", cmd.CommandPath(), args[0], strings.Join(names, ", "))
		case len(args) < least || most >= 0 && len(args) > most:
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// explainFlag words a mistake in the flags.
func explainFlag(cmd *cobra.Command, err error) error {
	if wrong, ok := errors.AsType[*pflag.InvalidValueError](err); ok && wrong.GetFlag().Value.Type() == "int" {
		return fmt.Errorf("--%s takes a whole number, not %q", wrong.GetFlag().Name, wrong.GetValue())
	}
	if errors.As(err, new(*pflag.NotExistError)) && cmd.ValidateArgs([]string{"some", "free", "text"}) == nil {
		err = fmt.Errorf("%w; words that start with - go after --", err)
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}
