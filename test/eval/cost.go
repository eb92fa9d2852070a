package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent/claudecode"
	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/redact"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

// cost ingests the Claude Code transcripts twice: with a model that records nothing,
// and with one that records each batch's first human message.
func (e *eval) cost() {
	folder := filepath.Join(e.data, "transcripts", "claude-code")
	events, megabytes := e.readEvents(folder)
	twice := 0
	for _, event := range events {
		twice += 2 * utf8.RuneCountInString(event.Text)
	}
	baseline := fmt.Sprintf("%.0f (every event twice)", float64(twice)/megabytes)

	silent, _ := e.ingest(folder, scripted.Say("nothing"))
	report("characters sent per MB, nothing recorded", fmt.Sprintf("%.0f", float64(characters(silent))/megabytes), baseline)

	recording, cards := e.ingest(folder, scripted.Func(func(r scripted.Request) scripted.Reply {
		id := r.Event("user: ")
		if id == "" || r.Round() > 0 {
			return scripted.Say("nothing")
		}
		_, line, _ := strings.Cut(r.Prompt(), "["+id+"] user: ")
		return scripted.Call("propose_decision", scripted.Args{
			"title": domain.Cut(line, 80), "rationale": "the user said so", "evidence_ids": []string{id},
		})
	}))
	report(fmt.Sprintf("characters sent per MB, %d cards recorded", cards), fmt.Sprintf("%.0f", float64(characters(recording))/megabytes), baseline)
	report("requests per batch, cards recorded", share(len(recording), len(silent)), "2")

	human, humans, failure, failures := reached(events, silent)
	report("human messages sent whole", share(human, humans), "1")
	report("tool errors sent, at least their start", share(failure, failures), "1")
}

func (e *eval) readEvents(folder string) (events []domain.Event, megabytes float64) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	require.NoError(e, err)
	require.NotEmpty(e, paths, "no transcripts in %s", folder)
	reader := app.NewReader(redact.New(), config.Default())
	for _, path := range paths {
		info, err := os.Stat(path)
		require.NoError(e, err)
		megabytes += float64(info.Size()) / 1e6
		for chunk, err := range reader.Read(claudecode.Client{}, path, "") {
			require.NoError(e, err)
			events = append(events, chunk.Events...)
		}
	}
	return events, megabytes
}

// ingest returns every request that `tacit ingest` makes on a fresh laptop, and the number of cards it ends with.
func (e *eval) ingest(folder string, answer scripted.Answer) ([]scripted.Request, int) {
	model := scripted.Start()
	defer model.Close()
	model.Always(answer)
	l := harness.New(e, model.Env()...)
	lines := harness.JSON[struct{ Cards int }](l, "ingest", "--yes", folder)
	l.Run("stop")
	return model.Requests(), lines[len(lines)-1].Cards
}

// characters counts whole request bodies: instructions, schemas and JSON included.
func characters(requests []scripted.Request) (n int) {
	for _, r := range requests {
		n += utf8.RuneCountInString(r.Body)
	}
	return n
}

// reached counts the human messages and tool errors found in the requests, and those that there are.
func reached(events []domain.Event, requests []scripted.Request) (human, humans, failure, failures int) {
	brackets := regexp.MustCompile(`[\[\]()]`) // the catalogue disarms those that look like an id
	plain := func(text string) string { return brackets.ReplaceAllString(domain.OneLine(text), "") }
	var prompts strings.Builder
	for _, r := range requests {
		prompts.WriteString(plain(r.Prompt()))
	}
	sent := func(text string) int { return min(1, strings.Count(prompts.String(), text)) }
	for _, event := range events {
		switch {
		case event.Role == domain.RoleUser:
			human, humans = human+sent("user: "+plain(event.Text)), humans+1
		case event.Kind == domain.EventToolError:
			failure, failures = failure+sent("FAILED: "+domain.Cut(plain(event.Text), 100)), failures+1
		}
	}
	return human, humans, failure, failures
}
