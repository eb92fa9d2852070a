package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

const (
	largeCards = 100_000
	largeTurns = 100_000
)

// instantModel answers every request at once, and finds nothing to record.
func (b *bench) instantModel() *scripted.Model {
	model := scripted.Start()
	b.Cleanup(model.Close)
	return model
}

// laptop has an instant model, and a project of so many cards.
func (b *bench) laptop(cards int) *harness.Laptop {
	l := harness.New(b, b.instantModel().Env()...)
	b.corpus.importCards(l, cards)
	return l
}

// large is a laptop with 100,000 cards in its project and 100,000 turns over a year. The sections share it.
func (b *bench) large() *harness.Laptop {
	if b.largeHome != nil {
		return b.largeHome
	}
	const conversations = 2000
	l := harness.New(b, b.instantModel().Env()...)
	for i := range conversations {
		b.corpus.transcript(l, time.Now().Add(-365*24*time.Hour/conversations*time.Duration(conversations-i)), largeTurns/conversations, 0)
	}
	report("ingest of 100,000 turns", "%.1f s", timed(func() { l.Run("ingest", "--yes") }).Seconds())
	report("import of 100,000 cards", "%.1f s", timed(func() { b.corpus.importCards(l, largeCards) }).Seconds())
	b.largeHome = l
	return l
}

// process is a daemon as Linux's /proc shows it.
type process struct {
	t   harness.T
	pid int
}

func daemonOf(l *harness.Laptop) process {
	status := harness.JSON[struct{ PID int }](l, "status")[0]
	require.NotZero(l.T, status.PID, "the daemon is not running")
	return process{l.T, status.PID}
}

func (p process) read(name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.pid, name))
	require.NoError(p.t, err)
	return string(text)
}

// megabytes returns VmRSS, the memory that is resident now, or VmHWM, the most there has been.
func (p process) megabytes(key string) float64 {
	_, after, _ := strings.Cut(p.read("status"), key+":")
	kilobytes, err := strconv.ParseFloat(strings.Fields(after)[0], 64)
	require.NoError(p.t, err)
	return kilobytes * 1024 / 1e6
}

func (p process) cpu() (total time.Duration) {
	for _, thread := range p.list("task") {
		nanoseconds, err := strconv.Atoi(strings.Fields(p.read("task/" + thread.Name() + "/schedstat"))[0])
		require.NoError(p.t, err)
		total += time.Duration(nanoseconds)
	}
	return total
}

func (p process) list(folder string) []os.DirEntry {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/%s", p.pid, folder))
	require.NoError(p.t, err)
	return entries
}
