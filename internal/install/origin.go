package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/tacit-memory/tacit/internal/home"
)

// bare reports whether text holds no setting.
func bare(text string) bool { return strings.Trim(text, "{}"+space) == "" }

// restore writes the file, or if nothing is left in it, puts back the nothing that was there before.
func (f *file) restore(was origin) error {
	if bare(f.edited) && was.NoFile {
		err := os.Remove(f.path)
		if was.NoFolder {
			_ = os.Remove(filepath.Dir(f.path)) // fails unless it is empty
		}
		return err
	}
	if bare(f.edited) && was.Bare != nil {
		f.edited = *was.Bare
	}
	return f.write()
}

// origin is what uninstalling cannot tell from a file: the ways in which it was empty before.
// It is no copy, since settings hold keys.
type origin struct {
	NoFolder bool     `json:"no_folder,omitempty"`
	NoFile   bool     `json:"no_file,omitempty"`
	Bare     *string  `json:"bare,omitempty"`
	Empty    []string `json:"empty,omitempty"`
}

func (f *file) origin() origin {
	_, err := os.Stat(filepath.Dir(f.path))
	was := origin{NoFolder: err != nil, NoFile: !f.exists}
	if f.exists && bare(f.text) {
		was.Bare = new(f.text)
	}
	return was
}

// origins is by path.
type origins map[string]origin

func originsFile(dir home.Dir) string { return dir.Join("installed.json") }

// loadOrigins returns what is known. Without it, uninstalling at worst leaves an empty file.
func loadOrigins(dir home.Dir) origins {
	var known origins
	if content, _ := os.ReadFile(originsFile(dir)); json.Unmarshal(content, &known) != nil || known == nil {
		return origins{}
	}
	return known
}

func (o origins) save(dir home.Dir) error {
	content, err := json.Marshal(o)
	if err = errors.Join(err, dir.Create()); err != nil {
		return err
	}
	return atomic.WriteFile(originsFile(dir), bytes.NewReader(content))
}
