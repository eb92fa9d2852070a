package daemon

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// restAfter is how long the daemon must go unused before it returns its spare memory.
	restAfter = time.Second
	// worthReturning is how much it must have allocated since it last did.
	worthReturning = 4 << 20
)

// headroom returns heap that counts as live but is never touched, and so is not resident. Go has no setting
// for a least heap, and would collect after every few tasks, since each leaves the broker a megabyte of garbage.
// It is in pieces because Go clears the whole of one that overlaps memory which was used before.
func headroom() *[16][]byte {
	var pieces [16][]byte
	for i := range pieces {
		pieces[i] = make([]byte, 1<<20)
	}
	return &pieces
}

// memoryReturner does so once each spell of work is over. Left alone, Go keeps that memory for minutes.
func (d *daemon) memoryReturner() func(context.Context) error {
	var rested, before uint64
	return func(context.Context) error {
		allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		quiet := now-before < worthReturning/8 && d.unusedFor() >= restAfter
		if before = now; quiet && now-rested >= worthReturning {
			rested = now
			returnMemory()
		}
		return nil
	}
}

func returnMemory() {
	debug.FreeOSMemory()
	releaseProgram()
}
