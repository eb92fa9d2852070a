package main

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

const (
	soakConversations = 20
	soakRounds        = 10
	soakWarmUp        = 2  // rounds, after which each conversation has more turns than keep their text
	soakTurns         = 50 // of each conversation in each round, with two hooks each
	pageNoise         = 4  // bytes a turn, by which a table's pages come and go
)

// soak runs 20,000 hooks in 20 parallel conversations. So that all pruning has begun, events are kept for a second,
// and after each round the records of whispers and batches are dated back past their 90 days.
func (b *bench) soak() {
	model, metrics := instantModel(b), harness.FreeAddr(b)
	l := harness.New(b, append(model.Env(), "TACIT_METRICS_ADDR="+metrics, "TACIT_MEMORY_KEEP_EVENTS=1s", "TACIT_BUDGET_DAILY_TOKENS=1000000000")...)
	b.corpus.ImportCards(l, 1000)
	first := daemonOf(l)
	conversations := make([]*harness.Conversation, soakConversations)
	for i := range conversations {
		conversations[i] = l.Conversation()
		conversations[i].Start("startup")
		conversations[i].Retries = 0
	}
	var early disk
	for round := 1; round <= soakRounds; round++ {
		var running sync.WaitGroup
		prompts, stops := make([]time.Duration, soakConversations*soakTurns), make([]time.Duration, soakConversations*soakTurns)
		for i, c := range conversations {
			running.Go(func() {
				for turn := range soakTurns {
					at := (round*soakConversations+i)*soakTurns + turn
					prompts[i*soakTurns+turn] = timed(func() { c.Prompt(b.corpus.TextAt(at, 2)) }) // a hook that fails ends the run
					c.Shell("cat main.go", b.corpus.Files[at%len(b.corpus.Files)], false)
					c.Assistant(b.corpus.TextAt(at+2, 5))
					stops[i*soakTurns+turn] = timed(c.Stop)
				}
			})
		}
		running.Wait()
		l.Run("wait")
		b.ageRecords(l)
		time.Sleep(time.Second)
		require.Contains(b, l.Run("wait"), "All work has settled")
		require.Equal(b, first, daemonOf(l), "the daemon was replaced")
		turns := harness.JSON[struct{ Turns int }](l, "status")[0].Turns
		require.Equal(b, round*soakConversations*soakTurns, turns, "a turn was lost or counted twice")
		report(fmt.Sprintf("after %d hooks, with %d prompts that gave up unanswered", 2*turns, turns-b.promptsAnswered(metrics)), "%.0f MB resident, %d open files, %.1f MB on disk",
			first.megabytes("VmRSS"), len(first.list("fd")), b.megabytesIn(l.Home))
		report("  this round's prompt and stop hooks: median, slowest", "%s, %s and %s, %s",
			ms(quantile(prompts, 0.5)), ms(slices.Max(prompts)), ms(quantile(stops, 0.5)), ms(slices.Max(stops)))
		if round == soakWarmUp {
			early = b.diskOf(l)
		}
	}
	report("the daemon's processor time", "%s a turn", ms(first.cpu()/(soakRounds*soakConversations*soakTurns)))
	late := b.diskOf(l)
	for _, table := range slices.Sorted(maps.Keys(late)) {
		if grown := (late[table] - early[table]) / ((soakRounds - soakWarmUp) * soakConversations * soakTurns); grown > 0 {
			report("growth of "+table+", with its indexes", "%d bytes a turn", grown)
			require.True(b, grown < pageNoise || slices.Contains([]string{"turns", "analyses", "seen_events"}, table), "only counts and hashes are kept for good")
		}
	}
}

// promptsAnswered asks the daemon, since a hook that gives up is as silent as one with nothing to say.
func (b *bench) promptsAnswered(addr string) int {
	response, err := http.Get("http://" + addr + "/metrics")
	require.NoError(b, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(b, err)
	value := func(metric string) (n int) {
		_, after, _ := strings.Cut(string(text), metric+`{hook="prompt"}`)
		_, err := fmt.Sscan(after, &n)
		require.NoError(b, err, metric)
		return n
	}
	return value("tacit_hook_duration_seconds_count") - value("tacit_hooks_missed_total")
}
