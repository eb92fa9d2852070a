package agent

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"math"

	"github.com/tacit-memory/tacit/internal/jsonscan"
)

// lines is the source for JSON Lines.
func lines(file io.ReaderAt, cut cutter) source {
	return func(at place) iter.Seq2[record, error] {
		return func(yield func(record, error) bool) {
			buffer := bufio.NewReaderSize(io.NewSectionReader(lineFeeds{file}, at.Offset, math.MaxInt64-at.Offset), readBuffer)
			for more := true; more; {
				var err error
				if at, more, err = yieldLine(buffer, file, at, cut, yield); err != nil {
					yield(record{}, err)
				}
			}
		}
	}
}

// lineFeeds is a file with a line feed in place of each carriage return that ends a line by itself.
type lineFeeds struct{ file io.ReaderAt }

func (l lineFeeds) ReadAt(p []byte, offset int64) (int, error) {
	n, err := l.file.ReadAt(p, offset)
	for rest := p[:n]; ; {
		i := bytes.IndexByte(rest, '\r')
		if i < 0 {
			return n, err
		}
		next := rest[i+1:]
		if len(next) == 0 {
			next = []byte{'\n'} // stays at the file's end, where one may yet be written
			_, _ = l.file.ReadAt(next, offset+int64(n))
		}
		if next[0] != '\n' {
			rest[i] = '\n'
		}
		rest = rest[i+1:]
	}
}

// yieldLine yields the records of the line at a place, and returns the place after it. A long line is
// measured before it is loaded, so that one past the limit takes no memory.
func yieldLine(buffer *bufio.Reader, file io.ReaderAt, at place, cut cutter, yield func(record, error) bool) (next place, more bool, err error) {
	line, size, err := measureLine(buffer)
	ended := err == nil
	if !ended && !errors.Is(err, io.EOF) {
		return at, false, err
	}
	if line == nil && size <= MaxRecordBytes+int64(len("\ufeff\r\n")) {
		defer admit(size)()
		line = make([]byte, size)
		if _, err := file.ReadAt(line, at.Offset); err != nil {
			return at, false, ignoreEOF(err) // the file has shrunk meanwhile
		}
	}
	next = place{Offset: at.Offset + size, Lines: at.Lines + 1}
	for data, length := range split(line, size, ended) {
		start := at
		at.Offset += length
		at.Records++
		small, partial := cut(data)
		if !yield(record{small, partial, start, at}, nil) {
			return at, false, nil
		}
	}
	next.Records = at.Records
	return next, ended, nil
}

// measureLine steps over a line, which it returns only if it fits the buffer. The error is io.EOF if it has no end yet.
func measureLine(buffer *bufio.Reader) (line []byte, size int64, err error) {
	line, err = buffer.ReadSlice('\n')
	for size = int64(len(line)); errors.Is(err, bufio.ErrBufferFull); {
		var rest []byte
		rest, err = buffer.ReadSlice('\n')
		line, size = nil, size+int64(len(rest))
	}
	return line, size, err
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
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
			used := int64(len(line) - len(rest) + length)
			if line = rest[length:]; length > giantRecord {
				line = bytes.Clone(line) // so that the giant is freed once it has been cut
			}
			if !yield(withinLimits(rest[:length], depth), used) {
				return
			}
		}
	}
}

func withinLimits(data []byte, depth int) []byte {
	if len(data) > MaxRecordBytes || depth > MaxRecordDepth {
		return nil
	}
	return data
}
