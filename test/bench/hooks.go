package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

// pace is how often a hook runs. The gap stands for the agent's work, in which the daemon finishes its own.
type pace struct {
	runs int
	gap  time.Duration
}

var (
	brisk = pace{200, 15 * time.Millisecond}
	// rested gives the daemon time to hand back its memory, and the processor's caches to go cold.
	rested = pace{11, 1500 * time.Millisecond}
)

func (b *bench) hooks() {
	empty := filepath.Join(harness.New(b).HOME, "empty")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", empty, "./test/bench/empty")
	build.Dir, build.Env, build.Stderr = harness.Root(), append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	require.NoError(b, build.Run())
	race := func(l *harness.Laptop, cards int, kind, note string) { b.race(l, empty, cards, kind, note, brisk) }

	race(harness.New(b), 1, "--version", "")
	for _, cards := range []int{100, 10_000, largeCards} {
		l := b.laptop(cards)
		race(l, cards, "prompt", "")
		if cards == 10_000 {
			for _, kind := range []string{"stop", "session-start", "tool-failure"} {
				race(l, cards, kind, "")
			}
		}
		if b.model != "" {
			b.pullModel(l)
			race(l, cards, "prompt", ", embedding model on")
		}
		if cards == 10_000 {
			b.race(l, empty, cards, "prompt", ", after a rest", rested)
			b.whileReadingHistory(l, func() { race(l, cards, "prompt", ", while history is read") })
		}
		l.Run("stop")
	}
}

func (b *bench) pullModel(l *harness.Laptop) {
	folder, err := filepath.Abs(b.model)
	require.NoError(b, err)
	l.Run("model", "pull", folder)
	l.Run("search", "ready")
}

func (b *bench) whileReadingHistory(l *harness.Laptop, do func()) {
	elsewhere := l.In(l.Repository("archive", "git@example.com:acme/archive.git"))
	for range 60 {
		b.corpus.Transcript(elsewhere, time.Now().AddDate(0, -1, 0), 100, 10)
	}
	ingest := l.Command("tacit", "ingest", "--yes", filepath.Join(l.HOME, ".claude", "projects", "archive"))
	require.NoError(b, ingest.Start())
	done := make(chan error, 1)
	go func() { done <- ingest.Wait() }()
	time.Sleep(500 * time.Millisecond)
	do()
	require.Empty(b, done, "the history was read before the hooks ended")
	require.NoError(b, ingest.Process.Kill())
}

// race times a hook and the empty program by turns, each as a whole process, in conversations of ten turns.
func (b *bench) race(l *harness.Laptop, empty string, cards int, kind, note string, pace pace) {
	var c *harness.Conversation
	var hooks, empties []time.Duration
	spoke := 0
	for i := range pace.runs {
		if i%10 == 0 || kind == "session-start" {
			c = l.Conversation()
		}
		text := b.corpus.Query(i, cards)
		payload := map[string][]byte{
			"prompt":        c.Payload("UserPromptSubmit", "prompt", text),
			"stop":          c.Payload("Stop"),
			"session-start": c.Payload("SessionStart", "source", "startup"),
			"tool-failure":  c.Payload("PostToolUseFailure", "tool_name", "Bash", "error", text),
		}[kind]
		run := func(cmd *exec.Cmd) (result harness.Result, took time.Duration) {
			cmd.Stdin, cmd.Env = bytes.NewReader(payload), l.Env
			took = timed(func() { result = l.Finish(cmd) })
			require.Zero(b, result.Status)
			time.Sleep(pace.gap)
			return result, took
		}
		_, took := run(exec.Command(empty))
		empties = append(empties, took)
		if kind == "stop" {
			c.User(text)
			c.Assistant(b.corpus.Text(5))
		}
		result, took := run(l.Command("tacit-hook", kind))
		if hooks = append(hooks, took); result.Stdout != "" {
			spoke++
		}
		if kind == "prompt" {
			c.User(text)
			c.Assistant(b.corpus.Text(5))
		}
	}
	require.Equal(b, kind == "stop", spoke == 0, "a hook that never answers is not being measured")
	hook, base := quantile(hooks, 0.5), quantile(empties, 0.5)
	what := fmt.Sprintf("%s hook, %d cards%s", kind, cards, note)
	if kind == "--version" {
		what = "tacit-hook --version, which only loads the program"
	}
	report(what, "%.2f x empty (%.2f / %.2f ms; p95 %s; answered %d%%)",
		float64(hook)/float64(base), hook.Seconds()*1000, base.Seconds()*1000, ms(quantile(hooks, 0.95)), spoke*100/pace.runs)
}
