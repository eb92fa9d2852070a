package agent

import (
	"iter"
	"runtime/debug"
	"sync"
)

const readBuffer = 128 << 10

// A record past one of these limits is skipped and counted.
const (
	MaxRecordBytes = 64 << 20
	MaxRecordDepth = 1000
)

// place is a point between two records.
type place struct {
	Offset  int64 `json:"o"`
	Lines   int   `json:"l"` // line ends before it
	Records int   `json:"r"`
}

// record is one JSON object of a transcript. Its data is nil if it is broken or past a limit,
// and is valid only until the next record is read.
type record struct {
	data       []byte
	partial    bool // something that Tacit keeps may have been cut from data
	start, end place
}

// cutter makes the data of a record small enough to decode.
type cutter func(data []byte) (small []byte, partial bool)

func uncut(data []byte) ([]byte, bool) { return data, false }

// source yields the complete records that follow a place.
type source func(from place) iter.Seq2[record, error]

// Decoding and scrubbing copy a record several times, so a process holds one large record at a time.
// Meanwhile it collects early, since Go would let the garbage grow to the size of those copies.
const (
	largeRecord    = 1 << 20
	largeGCPercent = 10
)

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
