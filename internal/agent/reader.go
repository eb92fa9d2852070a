package agent

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/tacit-memory/tacit/domain"
)

// A chunk is handed over once it holds this much.
const (
	chunkItems = 1000
	chunkBytes = 1 << 20
)

// Reader turns transcripts into redacted events and digests, in one streaming pass.
type Reader struct {
	// Scrub removes the secrets of a text, and ScrubJSON those of each string in a tool's input.
	Scrub     func(string) string
	ScrubJSON func([]byte) string
	// ScrubEnds scrubs a text too large to copy, which it may overwrite, and returns about n bytes of each end.
	ScrubEnds func(text []byte, n int) string
	// Corrects reports whether a message finds fault with the turn before it.
	Corrects func(domain.Exchange) bool
	// Detector is the version of Corrects, which each digest carries.
	Detector int
	// EventChars, if set, is how much text an event keeps.
	EventChars int
	// Digest is what each digest keeps of its turn.
	Digest domain.DigestSize
	// DigestsOnly leaves out the events, and so most of the scrubbing.
	DigestsOnly bool
}

// Read yields what the transcript holds after position, which is empty or a chunk's Position.
// It yields at least one chunk or an error. The last turn's digest comes again, under the same id,
// whenever the file has grown.
func (r Reader) Read(client Client, path, position string) iter.Seq2[domain.Chunk, error] {
	return func(yield func(domain.Chunk, error) bool) {
		file, err := Open(path)
		if err != nil {
			yield(domain.Chunk{}, fmt.Errorf("read transcript: %w", err))
			return
		}
		defer file.Close()
		r.ReadContent(client, path, file, position)(yield)
	}
}

// ReadContent is Read, given the content of the file at path.
func (r Reader) ReadContent(client Client, path string, content io.ReaderAt, position string) iter.Seq2[domain.Chunk, error] {
	return func(yield func(domain.Chunk, error) bool) {
		if err := r.read(client, path, content, position, yield); err != nil {
			yield(domain.Chunk{}, fmt.Errorf("read transcript: %w", err))
		}
	}
}

func (r Reader) read(client Client, path string, file io.ReaderAt, encoded string, yield func(domain.Chunk, error) bool) error {
	records, at := r.sourceFor(client, file), resume(file, encoded)
	parser, fold := client.NewParser(path), &Fold{reader: r}
	fold.Header = r.readHeader(client, path, records, at.Turn)
	fold.Compacted = at.Compacted
	flush := func() bool {
		if fold.turn != nil {
			at.Turn = fold.turn.restart
		}
		at.Compacted = fold.Compacted
		return yield(fold.take(at.encode(file)), nil)
	}

	grown := false
	for record, err := range records(at.Turn) {
		if err != nil {
			return err
		}
		if fold.full() && !flush() {
			return nil
		}
		fold.silent = record.end.Offset <= at.Done
		fold.feed(parser, record)
		if !fold.silent {
			at.Done, grown = record.end.Offset, true
		}
	}
	if grown {
		fold.emitDigest()
	}
	flush()
	return nil
}

// Open opens a transcript. It refuses all but regular files, since a pipe or device may never end.
func Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &os.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	}
	return os.Open(path)
}

func (r Reader) sourceFor(client Client, file io.ReaderAt) source {
	cutter := func(data []byte) ([]byte, bool) { return cut(data, r.ScrubEnds) }
	if rewriter, ok := client.(Rewriter); ok {
		if key := rewriter.ListKey(readHead(file)); key != "" {
			return document(file, key, cutter)
		}
	}
	return lines(file, cutter)
}

func readHead(file io.ReaderAt) []byte {
	head := make([]byte, 8<<10)
	n, _ := file.ReadAt(head, 0)
	return head[:n]
}

// readHeader recovers what the first records said of the conversation, which a position may not hold.
func (r Reader) readHeader(client Client, path string, records source, until place) Header {
	fold := &Fold{reader: r, silent: true, Header: Header{Session: domain.Session{Client: client.Name()}}}
	if until.Offset == 0 {
		return fold.Header
	}
	parser := client.NewParser(path)
	for record, err := range records(place{}) {
		if err != nil || record.start.Offset >= until.Offset || fold.turn != nil {
			break
		}
		fold.feed(parser, record)
	}
	return fold.Header
}
