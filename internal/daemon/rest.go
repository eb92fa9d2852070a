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
