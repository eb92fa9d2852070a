// Command bench measures the real programs through the interfaces that users call. It makes its own
// input from the Go distribution's sources, so nothing is tuned to it. Compare figures within one run only.
package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/test/corpus"
	"github.com/tacit-memory/tacit/test/harness"
)

// bench is one run of the benchmarks.
type bench struct {
	*harness.Program
	// data is a folder of real transcripts, and model one that holds an embedding model. Either may be empty.
	data, model string

	corpus    *corpus.Corpus
	largeHome *harness.Laptop
}

type section struct {
	name string
	run  func(*bench)
	// long sections run only when they are named.
	long bool
}

func sections() []section {
	return []section{
		{name: "hooks", run: (*bench).hooks},
		{name: "daemon", run: (*bench).daemon},
		{name: "ingest", run: (*bench).ingest},
		{name: "commands", run: (*bench).commands},
		{name: "page", run: (*bench).page},
		{name: "team", run: (*bench).team},
		{name: "huge", run: (*bench).huge, long: true},
		{name: "soak", run: (*bench).soak, long: true},
	}
}

func main() {
	b := &bench{}
	only := flag.String("only", "", "run these sections, separated by commas")
	flag.StringVar(&b.data, "data", "", "a folder of real transcripts to ingest")
	flag.StringVar(&b.model, "model", "", "a folder with the embedding model")
	flag.Parse()
	harness.Main(func(p *harness.Program) {
		b.Program, b.corpus = p, corpus.Load(p)
		for _, s := range sections() {
			if *only == "" && !s.long || slices.Contains(strings.Split(*only, ","), s.name) {
				fmt.Printf("\n== %s\n", s.name)
				s.run(b)
			}
		}
	})
}

// report prints one figure.
func report(what, format string, args ...any) {
	fmt.Printf("%-66s %s\n", what, fmt.Sprintf(format, args...))
}

// timed returns how long do takes.
func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

// medianOf times do n times.
func medianOf(n int, do func(i int)) time.Duration {
	times := make([]time.Duration, n)
	for i := range times {
		times[i] = timed(func() { do(i) })
	}
	return quantile(times, 0.5)
}

func quantile(times []time.Duration, q float64) time.Duration {
	return slices.Sorted(slices.Values(times))[int(q*float64(len(times)))]
}

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
