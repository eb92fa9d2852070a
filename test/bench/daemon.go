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
	settleFor = 8 * time.Second
	idleFor   = 15 * time.Second
)

func (b *bench) daemon() {
	model := instantModel(b)
	l := harness.New(b, model.Env()...)
	b.corpus.ImportCards(l, 10_000)
	report("daemon straight after importing 10000 cards", "%.0f MB resident", daemonOf(l).megabytes("VmRSS"))

	const tries = 9
	var starts []time.Duration
	var afterStart, alone int
	whispered := func(c *harness.Conversation) int {
		c.Retries = 0
		return min(len(c.Prompt(b.corpus.Title(3))), 1)
	}
	for range tries {
		l.Run("stop")
		c := l.Conversation()
		starts = append(starts, timed(func() { require.NotEmpty(b, c.Start("startup")) }))
		afterStart += whispered(c)
		l.Run("stop")
		alone += whispered(l.Conversation())
	}
	report("session-start after the daemon has gone, 10000 cards", "%s", ms(quantile(starts, 0.5)))
	report("whispers to a prompt straight after it, and to one with no daemon", "%d and %d of %d", afterStart, alone, tries)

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
