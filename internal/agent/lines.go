package agent

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"math"
	"runtime/debug"

	"github.com/tacit-memory/tacit/internal/jsonscan"
)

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
	start, end place
}

// source yields the complete records that follow a place.
type source func(from place) iter.Seq2[record, error]

// lines is the source for JSON Lines.
func lines(file io.ReaderAt) source {
	return func(at place) iter.Seq2[record, error] {
		return func(yield func(record, error) bool) {
			buffer := bufio.NewReaderSize(io.NewSectionReader(file, at.Offset, math.MaxInt64-at.Offset), 128<<10)
			for {
				line, size, err := readLine(buffer, file, at.Offset)
				ended := err == nil
				if !ended && !errors.Is(err, io.EOF) {
					yield(record{}, err)
					return
				}
				next := place{Offset: at.Offset + size, Lines: at.Lines + 1}
				for data, length := range split(line, size, ended) {
					start := at
					at.Offset += length
					at.Records++
					if !yield(record{data, start, at}, nil) {
						return
					}
				}
				if !ended {
					return
				}
				at.Offset, at.Lines = next.Offset, next.Lines
			}
		}
	}
}

// readLine returns the line at offset and its size, with io.EOF if it has no end yet. A long line is
// measured before it is loaded, so that one past the limit, which comes back nil, takes no memory.
func readLine(buffer *bufio.Reader, file io.ReaderAt, offset int64) ([]byte, int64, error) {
	line, err := buffer.ReadSlice('\n')
	size := int64(len(line))
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, size, err
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = buffer.ReadSlice('\n')
		size += int64(len(line))
	}
	if size > MaxRecordBytes+int64(len("\ufeff\r\n")) {
		return nil, size, err
	}
	if size > giantRecord {
		debug.FreeOSMemory() // or the giant before it may still be there
	}
	line = make([]byte, size)
	if _, err := file.ReadAt(line, offset); err != nil {
		return nil, size, err
	}
	return line, size, err
}

// split yields the records of a line, each with the bytes that it uses up. Clients that write from
// two places at once put two on a line. What is no whole object waits for the line's end.
func split(line []byte, size int64, ended bool) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		if line == nil && ended {
			yield(nil, size-1)
			return
		}
		for {
			rest := bytes.TrimLeft(line, jsonscan.Blank)
			length, depth := jsonscan.Object(rest)
			if length == 0 {
				if len(rest) > 0 && ended {
					yield(nil, int64(len(line)-1))
				}
				return
			}
			if !yield(withinLimits(rest[:length], depth), int64(len(line)-len(rest)+length)) {
				return
			}
			line = rest[length:]
		}
	}
}

func withinLimits(data []byte, depth int) []byte {
	if len(data) > MaxRecordBytes || depth > MaxRecordDepth {
		return nil
	}
	return data
}
