package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
)

type patternLine struct {
	domain.Pattern
	Trust float64 `json:"trust"`
}

type styleLine struct {
	Rule string `json:"style_rule"`
}

func (c *cli) patternsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "patterns", Short: "List what your prompts most often lack, and your style rules", Example: "  tacit patterns", Args: takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			patterns, err := s.Steering.Patterns(ctx, domain.Self)
			if err != nil {
				return err
			}
			for _, p := range patterns {
				line := patternLine{p, p.Trust()}
				if err := c.emit(line, "%-22s %3d×  trust %+.2f  %s", p.Kind, p.Count, p.Trust(), p.Example); err != nil {
					return err
				}
			}
			rules, err := s.Steering.StyleRules(ctx, domain.Self)
			for _, rule := range rules {
				err = errors.Join(err, c.emit(styleLine{rule}, "style rule: %s", rule))
			}
			if len(patterns)+len(rules) == 0 && !c.json {
				c.printf("No patterns yet. They add up from the reports on your turns.")
			}
			return err
		}),
	}
}
