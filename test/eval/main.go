// Command eval measures Tacit's judgement on labelled sets, through the interfaces that users call.
// The sets are not part of the repository: -data names their folder.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

// eval is one run of the evaluation.
type eval struct {
	*harness.Program
	data string
	// model is a folder that holds the embedding model. If it is empty, the model is downloaded.
	model string
	// sources lists the sources of follow-ups that also get an F1 of their own, separated by commas.
	sources string
}

type section struct {
	name string
	run  func(*eval)
}

func sections() []section {
	return []section{
		{"whispers", (*eval).whispers},
		{"crowds", (*eval).crowds},
		{"search", (*eval).search},
		{"corrections", (*eval).corrections},
		{"cost", (*eval).cost},
	}
}

func main() {
	e := &eval{}
	only := flag.String("only", "", "run these sections, separated by commas")
	flag.StringVar(&e.data, "data", "", "the folder of the labelled sets")
	flag.StringVar(&e.model, "model", "", "a folder with the embedding model (default: download it)")
	flag.StringVar(&e.sources, "sources", "", "also score the corrections of these sources alone, separated by commas")
	flag.Parse()
	if _, err := os.Stat(e.data); err != nil {
		fmt.Fprintln(os.Stderr, "usage: make eval DATA=DIR [ONLY=whispers,search] [MODEL=DIR] [SOURCES=a,b]")
		os.Exit(2)
	}
	harness.Main(func(p *harness.Program) {
		e.Program, e.data = p, absolute(p, e.data)
		for _, s := range sections() {
			if *only == "" || slices.Contains(strings.Split(*only, ","), s.name) {
				fmt.Printf("\n== %s\n", s.name)
				s.run(e)
			}
		}
	})
}

// report prints one figure beside its baseline.
func report(what, figure, baseline string) {
	fmt.Printf("%-52s %-20s baseline %s\n", what, figure, baseline)
}

// share writes a count as in "0.417 (20/48)".
func share(part, whole int) string {
	return fmt.Sprintf("%.3f (%d/%d)", float64(part)/float64(whole), part, whole)
}

// readSet decodes a file of JSON Lines below the data folder.
func readSet[Line any](e *eval, name string) []Line {
	file, err := os.Open(filepath.Join(e.data, name))
	require.NoError(e, err)
	defer file.Close()
	var lines []Line
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line Line
		require.NoError(e, decoder.Decode(&line), name)
		lines = append(lines, line)
	}
	return lines
}

func absolute(t harness.T, path string) string {
	path, err := filepath.Abs(path)
	require.NoError(t, err)
	return path
}
