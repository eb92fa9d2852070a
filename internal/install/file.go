package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

const byteOrderMark = "\ufeff"

// file is a settings file, which need not exist.
type file struct {
	path         string
	exists       bool
	mark         string
	text, edited string
}

func readFile(path string) (*file, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, linkErr := os.Lstat(path); err != nil && linkErr == nil {
		return nil, fmt.Errorf("%s links to a file that is not there", path)
	}
	if bytes.IndexByte(content, 0) >= 0 { // as in UTF-16, which looks right in an editor and which no client reads
		return nil, fmt.Errorf("%s is not UTF-8; save it in that encoding", path)
	}
	f := &file{path: path, exists: err == nil, text: strings.TrimPrefix(string(content), byteOrderMark)}
	f.mark = string(content[:len(content)-len(f.text)])
	return f, nil
}

// write replaces the file at once, keeping its mode, and through a link if it is one.
func (f *file) write() error {
	path, err := filepath.EvalSymlinks(f.path)
	if !f.exists {
		path, err = f.path, os.MkdirAll(filepath.Dir(f.path), 0o700)
	}
	if err == nil {
		err = atomic.WriteFile(path, strings.NewReader(f.mark+f.edited))
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", f.path, err)
	}
	return nil
}
