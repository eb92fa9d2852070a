package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

const (
	soakConversations = 20
	soakRounds        = 10
	soakTurns         = 50 // of each conversation in each round, with two hooks each
)

// soak runs 20,000 hooks in 20 parallel conversations. Events are kept for a second, not a week, so that pruning has begun.
func (b *bench) soak() {
	model := b.instantModel()
	l := harness.New(b, append(model.Env(), "TACIT_MEMORY_KEEP_EVENTS=1s", "TACIT_BUDGET_DAILY_TOKENS=1000000000")...)
	b.corpus.importCards(l, 1000)
	first := daemonOf(l)
	conversations := make([]*harness.Conversation, soakConversations)
	for i := range conversations {
		conversations[i] = l.Conversation()
		conversations[i].Start("startup")
		conversations[i].Retries = 0
	}
	for round := 1; round <= soakRounds; round++ {
		var running sync.WaitGroup
		for i, c := range conversations {
			running.Go(func() {
				for turn := range soakTurns {
					at := (round*soakConversations+i)*soakTurns + turn
					c.Prompt(b.corpus.textAt(at, 2)) // a hook that fails ends the run
					c.Shell("cat main.go", b.corpus.files[at%len(b.corpus.files)], false)
					c.Assistant(b.corpus.textAt(at+2, 5))
					c.Stop()
				}
			})
		}
		running.Wait()
		l.Run("wait")
		time.Sleep(time.Second)
		require.Contains(b, l.Run("wait"), "All work has settled")
		require.Equal(b, first, daemonOf(l), "the daemon was replaced")
		turns := harness.JSON[struct{ Turns int }](l, "status")[0].Turns
		require.Equal(b, round*soakConversations*soakTurns, turns, "a turn was lost or counted twice")
		late := 0
		for _, c := range conversations {
			late += c.GaveUp
		}
		report(fmt.Sprintf("after %d hooks, of which %d met their deadline unanswered", 2*turns, late), "%.0f MB resident, %d open files, %.1f MB on disk",
			first.megabytes("VmRSS"), len(first.list("fd")), b.megabytesIn(l.Home))
	}
}

func (b *bench) megabytesIn(folder string) (total float64) {
	require.NoError(b, filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil {
			total += float64(info.Size()) / 1e6
		}
		return nil
	}))
	return total
}
