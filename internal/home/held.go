package home

import (
	"errors"
	"io/fs"
	"os"
)

// Held is a file that this process has open, and that goes on working when its name is given to another.
// The zero value is never replaced.
type Held struct {
	path string
	file fs.FileInfo
}

// Hold notes which file path names now.
func Hold(path string) Held {
	file, _ := os.Stat(path)
	return Held{path, file}
}

// Replaced reports whether the path now names another file, or none.
func (h Held) Replaced() bool {
	if h.file == nil {
		return false
	}
	now, err := os.Stat(h.path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(h.file, now)
}
