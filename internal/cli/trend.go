package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
)

// trendRates is a tally with its rates worked out.
type trendRates struct {
	Week string `json:"week,omitempty"`
	domain.Tally
	CorrectionRate float64 `json:"correction_rate"`
	MessyRate      float64 `json:"messy_rate"`
	TokensPerTurn  float64 `json:"tokens_per_turn"`
}

func ratesOf(t domain.Tally) trendRates {
	return trendRates{Tally: t, CorrectionRate: t.CorrectionRate(), MessyRate: t.MessyRate(), TokensPerTurn: t.TokensPerTurn()}
}

type trendLine struct {
	Ready  bool         `json:"ready"`
	Turns  int          `json:"turns"`
	Needed int          `json:"needed"`
	First  trendRates   `json:"first,omitzero"`
	Latest trendRates   `json:"latest,omitzero"`
	Weeks  []trendRates `json:"weeks,omitempty"`
	// MarksDiffer says that the corrections of First and Latest must not be compared.
	MarksDiffer bool   `json:"marks_differ,omitempty"`
	Caveat      string `json:"caveat,omitempty"`
}

func (c *cli) trendCommand() *cobra.Command {
	var weeks int
	cmd := &cobra.Command{
		Use:     "trend",
		Short:   "Show whether you correct your agent less than you used to",
		Long:    "It compares your first turns with your latest, and shows each week. Headless runs do not count.",
		Example: "  tacit trend\n  tacit trend --weeks 52", Args: takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			trend, err := s.Steering.Trend(ctx, domain.Self)
			if err != nil {
				return err
			}
			line := trendLine{Ready: trend.Ready(), Turns: trend.Turns, Needed: trend.Needed, MarksDiffer: trend.MarksDiffer, Caveat: trend.Caveat()}
			if !line.Ready {
				return c.emit(line, "The trend needs %d finished turns, and there are %d so far.", line.Needed, line.Turns)
			}
			line.First, line.Latest = ratesOf(trend.First), ratesOf(trend.Latest)
			for _, week := range trend.Weeks {
				rates := ratesOf(week.Tally)
				rates.Week = week.Start.Format(time.DateOnly)
				line.Weeks = append(line.Weeks, rates)
			}
			return c.emit(line, "%s", strings.TrimSuffix(line.table(weeks)+"\n"+line.Caveat, "\n"))
		}),
	}
	cmd.Flags().IntVar(&weeks, "weeks", 12, "how many of the latest weeks to show; --json has them all")
	return cmd
}

func (l trendLine) table(weeks int) string {
	row := func(label string, r trendRates) string {
		corrected := domain.Percent(r.CorrectionRate)
		if l.MarksDiffer && label == "first" {
			corrected = "-"
		}
		return fmt.Sprintf("%s\t%d\t%s\t%s\t%.0f", label, r.Turns, corrected, domain.Percent(r.MessyRate), r.TokensPerTurn)
	}
	rows := []string{"\tturns\tcorrected\tmessy\ttokens a turn", row("first", l.First), row("latest", l.Latest)}
	for _, week := range l.Weeks[max(0, len(l.Weeks)-max(0, weeks)):] {
		rows = append(rows, row("week of "+week.Week, week))
	}
	return table(rows...)
}
