package agent

import "iter"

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
