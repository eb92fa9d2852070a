package agent

import (
	"runtime/debug"
	"sync"
)

// Decoding and scrubbing copy a record several times, so a process holds one large record at a time.
// Meanwhile it collects early, since Go would let the garbage grow to the size of those copies.
const (
	largeRecord    = 1 << 20
	largeGCPercent = 10
)

// holdingLarge is the process's, not a Reader's, as are the heap and the collector's setting that it guards.
var holdingLarge sync.Mutex

// admit waits until a record of this size may be loaded. The caller calls done when it has finished with it.
func admit(size int64) (done func()) {
	if size <= largeRecord {
		return func() {}
	}
	holdingLarge.Lock()
	if size > giantRecord {
		debug.FreeOSMemory() // or the giant before it may still be there
	}
	usual := debug.SetGCPercent(largeGCPercent)
	return func() {
		debug.SetGCPercent(usual)
		holdingLarge.Unlock()
	}
}
