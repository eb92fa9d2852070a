// Command screenshot writes docs/screenshot.png: the page after the real pipeline has read the
// demo's sample transcripts. The model is scripted, so the titles are written here; the quotes are Tacit's own work.
package main

import (
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

func main() {
	harness.Main(func(p *harness.Program) {
		model := scripted.Start()
		p.Cleanup(model.Close)
		model.Propose(
			scripted.Card{Bucket: "decision", Citing: "install dependencies with pnpm", Args: scripted.Args{
				"title": "Install dependencies with pnpm, never npm", "rationale": "the lockfile is shared with CI"}},
			scripted.Card{Bucket: "gotcha", Citing: "it only fails at night", Args: scripted.Args{
				"title": "Invoice tests need the clock in UTC", "symptom": "the due date is a day off after 23:00", "fix": "run with TZ=UTC"}},
			scripted.Card{Bucket: "decision", Citing: "We'll store invoice amounts", Args: scripted.Args{
				"title": "Invoice amounts are integer cents", "rationale": "floats gave rounding errors in refunds"}},
			scripted.Card{Bucket: "workflow_habit", Citing: "not how we release", Args: scripted.Args{
				"title": "Release by pull request, and lint before each commit", "trigger": "a commit or a release"}},
			scripted.Card{Bucket: "world_update", Citing: "staging is reset", Args: scripted.Args{
				"title": "Staging is reset every night at 02:00", "source": "user"}},
			scripted.Card{Bucket: "preference", Citing: "I prefer short commit", Args: scripted.Args{
				"title": "Short commit messages in the imperative", "who": "user"}},
		)
		l := harness.New(p, model.Env()...)
		l.Run("ingest", "--yes", l.Samples())

		b := harness.NewBrowser(p)
		b.Window(1120, 845, "light")
		b.Open(l.Page().URL + "memory")
		require.Contains(p, b.Text(), "Invoice amounts are integer cents")
		require.NoError(p, os.WriteFile(filepath.Join(harness.Root(), "docs", "screenshot.png"), b.Screenshot(false), 0o644))
	})
}
