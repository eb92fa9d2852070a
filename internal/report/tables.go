package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/metrics"
)

// Table is figures as text.
type Table struct {
	Head []string
	Rows [][]string
}

// Daily has a row for each day on which anything happened, and then their total.
func Daily(stats metrics.Stats) Table {
	t := Table{Head: []string{"Day", "Turns", "Batches", "Retryable", "Proposals", "Rejected", "Observer p90", "Whispers", "Intents", "Analyses", "Tokens", "Cost"}}
	for _, f := range append(slices.Clone(stats.Days), stats.Total) {
		counts := f.Turns + f.Attempts.Total() + f.Proposals.Total() + f.Whispers.Total() + f.Intents.Total() + f.Analyses.Total() + f.Calls
		if counts > 0 || f.Day == "" {
			t.Rows = append(t.Rows, []string{
				cmp.Or(f.Day, "total"), Whole(f.Turns), Whole(f.Batches), domain.Percent(f.RetryableShare),
				Whole(f.Proposals.Total()), domain.Percent(f.RejectedShare), seconds(f.Observer.P90),
				Whole(f.Whispers.Total()), Whole(f.Intents.Total()), Whole(f.Analyses.Total()), Whole(f.Tokens), dollars(f.Cost),
			})
		}
	}
	return t
}

// Spend has a row for each purpose that the model was called for.
func Spend(stats metrics.Stats) Table {
	t := Table{Head: []string{"Purpose", "Calls", "Failed", "Time", "Tokens", "Cost", "Of today's cap"}}
	today := stats.Days[len(stats.Days)-1]
	for _, purpose := range domain.Purposes() {
		if s := stats.Total.ByPurpose[purpose]; s.Calls > 0 {
			t.Rows = append(t.Rows, []string{
				string(purpose), Whole(s.Calls), Whole(s.Failed), seconds(s.Seconds), Whole(s.Tokens), dollars(s.Cost),
				Whole(today.ByPurpose[purpose].Background),
			})
		}
	}
	return t
}

// Breakdown is a count in its parts, the largest first.
type Breakdown struct {
	Title string
	Parts []Part
}

// Part is one label's count.
type Part struct {
	Label string
	Count int
}

func (b Breakdown) String() string {
	parts := make([]string, len(b.Parts))
	for i, part := range b.Parts {
		parts[i] = Whole(part.Count) + " " + part.Label
	}
	return strings.Join(parts, ", ")
}

// Breakdowns returns those of f's counts that are not zero.
func Breakdowns(f metrics.Figures) []Breakdown {
	return slices.DeleteFunc([]Breakdown{
		breakdown("Batches", f.Attempts), breakdown("Unsettled for", f.Reasons),
		breakdown("Proposals", f.Proposals), breakdown("Rejected for", f.Rejections),
		breakdown("Whispers", f.Whispers), breakdown("Intents", f.Intents), breakdown("Analyses", f.Analyses),
	}, func(b Breakdown) bool { return len(b.Parts) == 0 })
}

func breakdown[Label ~string](title string, counts domain.Counts[Label]) Breakdown {
	b := Breakdown{Title: title}
	for label, n := range counts {
		b.Parts = append(b.Parts, Part{string(label), n})
	}
	slices.SortFunc(b.Parts, func(x, y Part) int { return cmp.Or(y.Count-x.Count, cmp.Compare(x.Label, y.Label)) })
	return b
}
