// Simulate measures how often a proof reaches each verdict, by running the product's own lots
// and sequential test on seeded histories. Its last line is JSON. It fails if a share misses its target.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"

	"github.com/tacit-memory/tacit/domain"
)

func main() {
	histories := flag.Int("histories", 2000, "for each case")
	seed := flag.Uint64("seed", 1, "of the first history")
	flag.Parse()
	if err := run(os.Stdout, *histories, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "simulate:", err)
		os.Exit(1)
	}
}

func scenarios() []scenario {
	like := func(name string, change func(*scenario)) scenario {
		s := scenario{name: name, factor: 1, directives: 1, rate: steady, length: geometric, open: 1}
		change(&s)
		return s
	}
	return []scenario{
		like("no effect", func(*scenario) {}),
		like("doubles corrections", func(s *scenario) { s.factor = 2 }),
		like("halves corrections", func(s *scenario) { s.factor = 0.5 }),
		like("no effect, rate drifts 10% to 40%", func(s *scenario) { s.rate = drift(0.1, 0.4) }),
		like("no effect, rate drifts 40% to 10%", func(s *scenario) { s.rate = drift(0.4, 0.1) }),
		like("no effect, heavy-tailed lengths", func(s *scenario) { s.length = heavyTailed }),
		like("no effect, 8 directives at once", func(s *scenario) { s.directives = 8 }),
		like("no effect, 4 conversations open", func(s *scenario) { s.open = 4 }),
		like("a quarter fewer corrections", func(s *scenario) { s.factor = 0.75 }),
	}
}

// outcome is the shares of one scenario's proofs.
type outcome struct {
	Name    string  `json:"name"`
	Helps   float64 `json:"helps"`
	Harms   float64 `json:"harms"`
	Unclear float64 `json:"unclear"`
	// Covered is the share whose interval held the true change.
	Covered     float64 `json:"covered"`
	MedianTurns int     `json:"median_turns"`
}

func (s scenario) measure(histories int, seed uint64) outcome {
	verdicts := map[domain.ProofVerdict]int{}
	var covered int
	var turns []int
	played := make([][]domain.Proof, histories)
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for i := range played {
		running.Go(func() error {
			played[i] = s.history(seed + uint64(i))
			return nil
		})
	}
	_ = running.Wait() // no history fails
	for _, proofs := range played {
		for _, p := range proofs {
			verdicts[p.Verdict]++
			turns = append(turns, p.Effect.Turns())
			if change := baseRate * (s.factor - 1); p.Effect.Measured() && p.Effect.Low < change && change < p.Effect.High {
				covered++
			}
		}
	}
	slices.Sort(turns)
	share := func(n int) float64 { return float64(n) / float64(len(turns)) }
	return outcome{
		Name: s.name, Helps: share(verdicts[domain.Helps]), Harms: share(verdicts[domain.Harms]), Unclear: share(verdicts[domain.Unclear]),
		Covered: share(covered), MedianTurns: turns[len(turns)/2],
	}
}

func run(out io.Writer, histories int, seed uint64) error {
	if histories < 1 {
		return errors.New("-histories must be at least 1")
	}
	all := scenarios()
	outcomes := make([]outcome, len(all))
	for i, s := range all {
		outcomes[i] = s.measure(histories, seed+uint64(i)<<32)
	}

	var missed []error
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d histories each\thelps\tharms\tunclear\tinterval covers\tmedian turns\n", histories)
	for i, o := range outcomes {
		fmt.Fprintf(table, "%s\t%.3f\t%.3f\t%.3f\t%.3f\t%d\n", o.Name, o.Helps, o.Harms, o.Unclear, o.Covered, o.MedianTurns)
		switch factor := all[i].factor; {
		case factor == 1 && max(o.Helps, o.Harms) > 0.05, factor == 2 && o.Harms < 0.90, factor == 0.5 && o.Helps < 0.70:
			missed = append(missed, fmt.Errorf("%q misses its target", o.Name))
		}
	}
	return errors.Join(table.Flush(), json.NewEncoder(out).Encode(struct {
		NeutralHarms float64 `json:"neutral_harms"`
		NeutralHelps float64 `json:"neutral_helps"`
		HarmCaught   float64 `json:"harm_caught"`
		HelpFound    float64 `json:"help_found"`
		Histories    int     `json:"histories"`
	}{outcomes[0].Harms, outcomes[0].Helps, outcomes[1].Harms, outcomes[2].Helps, histories}), errors.Join(missed...))
}
