package test

import (
	"flag"
	"slices"
	"testing"

	"github.com/tacit-memory/tacit/test/chaos"
	"github.com/tacit-memory/tacit/test/harness"
)

// `make chaos` raises these.
var (
	chaosKills = flag.Int("chaos.kills", 20, "how many times the fault tests kill a process, in all")
	chaosSeed  = flag.Uint64("chaos.seed", 1, "the seed of the fault tests")
)

// scaled repeats faults, so that a longer run has more of them too.
func scaled(faults ...chaos.Fault) []chaos.Fault {
	return slices.Repeat(faults, max(*chaosKills/20, 1))
}

func TestChaos_Daemon(t *testing.T) {
	t.Parallel()
	chaos.Run(t, chaos.Plan{
		Seed: *chaosSeed, Kills: *chaosKills / 2,
		Faults: scaled(chaos.FlushQueue, chaos.DeliverTwice, chaos.Overrun, chaos.Overrun),
	})
}

func TestChaos_Pool(t *testing.T) {
	t.Parallel()
	chaos.Run(t, chaos.Plan{
		Seed: *chaosSeed, Kills: *chaosKills / 2, Pool: true,
		Faults: scaled(chaos.FlushQueue, chaos.RestartRedis, chaos.DeliverTwice, chaos.Overrun, chaos.FreezeWorker),
	})
}

func TestChaos_FullDisk(t *testing.T) {
	t.Parallel()
	chaos.Run(t, chaos.Plan{
		Seed: *chaosSeed, Faults: scaled(chaos.FillDisk, chaos.FillDisk),
		Prepare: func(l *harness.Laptop) { chaos.SmallDisk(t, l) },
	})
}
