package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

const (
	settleFor = 15 * time.Second
	idleFor   = 15 * time.Second
)

func (b *bench) daemon() {
	model := b.instantModel()
	l := harness.New(b, model.Env()...)
	b.corpus.importCards(l, 10_000)

	var starts, prompts []time.Duration
	for range 9 {
		l.Run("stop")
		c := l.Conversation()
		starts = append(starts, timed(func() { require.NotEmpty(b, c.Start("startup")) }))
		// A card that is whispered proves that the index is whole.
		prompts = append(prompts, timed(func() {
			for try := 0; l.Conversation().Prompt(b.corpus.query(0, 10_000)) == ""; try++ {
				require.Less(b, try, 100, "no prompt was answered")
			}
		}))
	}
	report("session-start after the daemon has gone, 10000 cards", "%s", ms(quantile(starts, 0.5)))
	report("and from then until prompts are answered", "%s", ms(quantile(prompts, 0.5)))

	report(`end of a turn to a whisper of its "remember that", instant model`, "%s", ms(medianOf(9, func(i int) {
		fact := fmt.Sprintf("the zanzibar%c%c cluster mirrors quokka%c%c nightly", 'a'+i, 'k'+i, 'a'+i, 'k'+i)
		model.Propose(scripted.Card{Bucket: "world_update", Args: scripted.Args{"title": fact, "source": "user"}, Citing: fact})
		l.Conversation().Turn("remember that "+fact, "Noted.")
		for began := time.Now(); !strings.Contains(l.Conversation().Prompt(fact), fact); time.Sleep(5 * time.Millisecond) {
			require.Less(b, time.Since(began), 10*time.Second)
		}
	})))

	p := daemonOf(l)
	time.Sleep(settleFor)
	before := p.cpu()
	time.Sleep(idleFor)
	report("idle daemon, 10000 cards", "%.0f MB resident, %.2f%% of a core", p.megabytes("VmRSS"), 100*float64(p.cpu()-before)/float64(idleFor))
	l.Run("stop")
}
