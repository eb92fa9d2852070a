// Command demo runs the real pipeline on sample transcripts, in a scratch home that it removes afterwards.
// It uses the model that the TACIT_LLM_ variables name, if any.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

const prompt = "Install the stripe dependency, with npm or pnpm"

func main() {
	harness.Main(func(p *harness.Program) {
		model := slices.DeleteFunc(os.Environ(), func(pair string) bool { return !strings.HasPrefix(pair, "TACIT_LLM_") })
		l := harness.New(p, model...)
		fmt.Println("Three past conversations in a project called shop, read in a scratch home.")
		show(l, "ingest", "--yes", l.Samples())
		if whisper(l) == "" && len(model) > 0 {
			fmt.Println("\nThe model made no card for the prompt below, so the samples are read again without it.")
			l = harness.New(p)
			show(l, "ingest", "--yes", l.Samples())
		}
		show(l, "search", "staging", "--limit", "1")

		context := whisper(l)
		require.NotEmpty(p, context, "nothing was whispered")
		fmt.Printf("\nA new conversation. The user types:\n\n    %s\n\nand tacit-hook hands the agent:\n\n%s\n", prompt, context)
	})
}

func show(l *harness.Laptop, args ...string) {
	fmt.Printf("\n$ tacit %s\n%s", strings.Join(args, " "), l.Run(args...))
}

func whisper(l *harness.Laptop) string {
	l.Run("search", prompt) // returns once the index is ready, however slow the machine
	return l.Conversation().Prompt(prompt)
}
