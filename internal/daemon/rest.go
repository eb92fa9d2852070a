package daemon

import (
	"context"
	"runtime/debug"
	"time"
)

// restAfter is how long the daemon must go unused before it returns its spare memory.
const restAfter = 5 * time.Second

// memoryReturner does so once after each spell of use. Left alone, Go keeps that memory for minutes.
func (d *daemon) memoryReturner() func(context.Context) error {
	var rested int64
	return func(context.Context) error {
		if used := d.lastUsed.Load(); used != rested && time.Since(time.Unix(0, used)) >= restAfter {
			rested = used
			debug.FreeOSMemory()
		}
		return nil
	}
}
