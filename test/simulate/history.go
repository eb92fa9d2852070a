package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tacit-memory/tacit/domain"
)

const (
	baseRate    = 0.2
	meanTurns   = 6
	correlation = 0.1
)

// scenario is a kind of user, and what their directives really do.
type scenario struct {
	name string
	// factor is what a directive that is given multiplies the correction rate by.
	factor     float64
	directives int
	// rate is the user's own correction rate after so many turns.
	rate   func(turns int) float64
	length func(*rand.Rand) int
	// open is how many conversations go on at once.
	open int
}

func steady(int) float64 { return baseRate }

// drift runs in a line from one rate to another over a proof's 1,000 turns.
func drift(from, to float64) func(int) float64 {
	return func(turns int) float64 { return from + (to-from)*min(float64(turns)/1000, 1) }
}

func geometric(r *rand.Rand) int { return 1 + int(r.ExpFloat64()/-math.Log(1-1.0/meanTurns)) }

// heavyTailed has the same mean and no finite variance.
func heavyTailed(r *rand.Rand) int {
	return int(math.Round(distuv.Pareto{Xm: meanTurns / 3.0, Alpha: 1.5, Src: r}.Rand()))
}

// conversation is one that is still going on.
type conversation struct {
	number, left int
	rate         float64
}

// watch follows one proof. Judging from the first conversation after each turn would be slow, so
// it keeps the test as it stood before the oldest open one.
type watch struct {
	proof   domain.Proof
	samples []domain.Sample
	settled domain.SequentialTest
	folded  int
}

// look does what grading does after a turn: it judges all the conversations so far, finished or not.
func (w *watch) look(oldestOpen int, rules domain.ProofRules) {
	test := w.settled
	for i := w.folded; i < len(w.samples) && w.proof.Running(); i++ {
		if test = test.With(w.samples[i]); test.Verdict() != "" {
			w.proof.Judge(w.samples, rules, time.Time{})
		}
		if i < oldestOpen {
			w.settled, w.folded = test, i+1
		}
	}
}

// history plays one user until every directive has its verdict, and returns the proofs.
func (s scenario) history(seed uint64) []domain.Proof {
	r := rand.New(rand.NewPCG(seed, 1))
	book := s.playbook(seed)
	watches := make([]watch, s.directives)
	for i, d := range book.Directives {
		watches[i] = watch{proof: d.Proof, settled: domain.NewSequentialTest(d.Proof.HoldOut, book.Rules.Proof)}
	}
	var open []conversation
	for turns, running := 0, true; running; turns++ {
		for len(open) < s.open {
			open = append(open, s.begin(r, book, watches, turns))
		}
		at := r.IntN(len(open))
		c := &open[at]
		corrected, number := r.Float64() < c.rate, c.number
		if c.left--; c.left == 0 {
			open = slices.Delete(open, at, at+1)
		}
		oldestOpen := len(watches[0].samples)
		if len(open) > 0 {
			oldestOpen = open[0].number
		}
		running = false
		for i := range watches {
			w := &watches[i]
			if w.samples[number].Turns++; corrected {
				w.samples[number].Corrected++
			}
			w.look(oldestOpen, book.Rules.Proof)
			running = running || w.proof.Running()
		}
	}
	proofs := make([]domain.Proof, len(watches))
	for i, w := range watches {
		proofs[i] = w.proof
	}
	return proofs
}

// playbook holds directives that have just passed their trials.
func (s scenario) playbook(seed uint64) *domain.Playbook {
	book := &domain.Playbook{Rules: domain.DefaultSteeringRules()}
	for i := range s.directives {
		id := domain.NewID("d", strconv.FormatUint(seed, 10), strconv.Itoa(i))
		book.Directives = append(book.Directives, &domain.Directive{ID: id, Text: id, State: domain.DirectiveActive})
	}
	book.BeginProofs(time.Time{})
	return book
}

// begin starts a conversation with the lots that the product draws for it.
func (s scenario) begin(r *rand.Rand, book *domain.Playbook, watches []watch, turns int) conversation {
	number, mean := len(watches[0].samples), s.rate(turns)
	for i, given := range book.NewSection(strconv.Itoa(number), nil).Given {
		watches[i].samples = append(watches[i].samples, domain.Sample{HeldOut: given.HeldOut})
		if !given.HeldOut {
			mean *= s.factor
		}
	}
	const spread = 1/correlation - 1
	return conversation{number: number, left: s.length(r), rate: distuv.Beta{Alpha: spread * mean, Beta: spread * (1 - mean), Src: r}.Rand()}
}
