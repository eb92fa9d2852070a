package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

// hugePatience ends an ingest that is far from linear.
const hugePatience = 10 * time.Minute

// cost is what an ingest took for each megabyte.
type cost struct{ seconds, cpuSeconds float64 }

// huge shows how time and memory grow, each at a tenth of the size and in full.
func (b *bench) huge() {
	b.costOf("4 transcripts of one giant record", func(l *harness.Laptop) (size int64) {
		for range 4 {
			c := l.Conversation()
			c.User("read it all")
			c.Shell("cat *.go", strings.Repeat(strings.Join(b.corpus.Files, ""), 10)[:57e6], false)
			info, err := os.Stat(c.Transcript)
			require.NoError(b, err)
			size += info.Size()
		}
		return size
	})
	began := time.Now().AddDate(0, -1, 0)
	b.growth("1 transcript of %d turns", 21_000, func(l *harness.Laptop, turns int) int64 { return b.corpus.Transcript(l, began, turns, 8) })
	b.growth("%d transcripts", 10_000, func(l *harness.Laptop, files int) (size int64) {
		for range files {
			size += b.corpus.Transcript(l, began, 2, 2)
		}
		return size
	})
}

func (b *bench) growth(what string, n int, write func(*harness.Laptop, int) int64) {
	at := func(n int) cost {
		return b.costOf(fmt.Sprintf(what, n), func(l *harness.Laptop) int64 { return write(l, n) })
	}
	tenth, full := at(n/10), at(n)
	report("  a megabyte's cost in full, against a tenth (1 is linear)", "%.2f in time, %.2f in processor time", full.seconds/tenth.seconds, full.cpuSeconds/tenth.cpuSeconds)
}

// costOf ingests what write leaves in a new home.
func (b *bench) costOf(what string, write func(*harness.Laptop) int64) cost {
	t := &harness.Program{}
	b.Cleanup(t.Close)
	defer t.Close() // the files are large
	l := harness.New(t, instantModel(t).Env()...)
	size := float64(write(l)) / 1e6
	began := time.Now()
	ingest := l.Background("tacit", "ingest", "--yes")
	var command float64
	for ; ingest.Running(); time.Sleep(50 * time.Millisecond) {
		command = max(command, megabytes(ingest.PID(), "VmHWM"))
		require.Less(b, time.Since(began), hugePatience, what)
	}
	took := time.Since(began).Seconds()
	require.Contains(b, ingest.Log(), "All work has settled")
	daemon := daemonOf(l)
	cpu := daemon.cpu().Seconds()
	report(fmt.Sprintf("%s, %.0f MB", what, size), "%.1f s (%.1f s of processor); at most %.0f MB in the daemon, %.0f MB in the command",
		took, cpu, daemon.megabytes("VmHWM"), command)
	return cost{took / size, cpu / size}
}
