package agent

import (
	"encoding/json"
	"io"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// position says how far a transcript has been read.
type position struct {
	// Turn is where the open turn began. The records from there to Done are folded again, silently.
	Turn      place     `json:"turn"`
	Done      int64     `json:"done"`
	Print     string    `json:"print"`
	Compacted time.Time `json:"compacted,omitzero"`
}

// resume decodes a position. One that does not fit the file, which has shrunk or been replaced,
// becomes the file's start.
func resume(file io.ReaderAt, encoded string) position {
	var p position
	if json.Unmarshal([]byte(encoded), &p) != nil || p.Print != fingerprint(file, p.Done) {
		return position{}
	}
	return p
}

func (p position) encode(file io.ReaderAt) string {
	p.Print = fingerprint(file, p.Done)
	encoded, _ := json.Marshal(p)
	return string(encoded)
}

// fingerprint hashes both ends of a file's first size bytes.
func fingerprint(file io.ReaderAt, size int64) string {
	sample := make([]byte, max(0, min(size, 4096)))
	read := func(offset int64) string {
		n, _ := file.ReadAt(sample, offset)
		return string(sample[:n])
	}
	return domain.NewID("f", read(0), read(size-int64(len(sample))))
}
