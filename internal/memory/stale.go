package memory

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/place"
)

const (
	// A tree is listed only to find a file that is not where a card says. One too large to list in a hook's time is left unknown.
	mostListed  = 5000
	listingLife = time.Minute
	mostNamed   = 8
)

// A name counts as a file's only with the extension of source, settings or docs: "example.com" and "v1.2" are none.
var fileName = domain.LazyRegexp(`^(?:\./)?(?:\.?[\w@-][\w.@-]*/)*\.?\w[\w.-]*\.(?:go|py|rs|rb|java|kt|swift|c|h|cc|cpp|hpp|cs|php|exs?|scala|dart|lua|` +
	`[cm]?[jt]sx?|vue|svelte|s?css|html|sh|ps1|sql|proto|tf|gradle|json|ya?ml|toml|xml|ini|cfg|conf|mdx?|rst|txt)$`)

// notOurs matches a library called like a file, and a path that starts at a host.
var notOurs = domain.LazyRegexp(`^(?:[A-Z]\w*|node|next|nuxt|vue|three|d3|chart|express|react|llama)\.(?:js|cpp)$|^\w[\w-]*(?:\.[\w-]+)+/`)

// Files tells which of the files that cards name are gone. The zero value is ready, and safe for concurrent use.
type Files struct {
	mu     sync.Mutex
	root   string
	listed time.Time
	paths  []string
	whole  bool
}

// Missing returns the files that card names and that the project around folder no longer has. In doubt, a file is not missing.
func (f *Files) Missing(folder string, card domain.Card) []string {
	names := namedFiles(card)
	if len(names) == 0 || card.Global {
		return nil
	}
	where := place.Of(folder)
	return slices.DeleteFunc(names, func(name string) bool {
		return where.Gone || exists(where.Root, name) || exists(where.Folder, name) || f.maybeDeeper(where.Root, name)
	})
}

// namedFiles leaves out a symptom and what a fact replaces, which name missing files by their nature.
func namedFiles(card domain.Card) []string {
	text := strings.Join([]string{card.Title, card.Body, card.Fields.Trigger, card.Fields.Rationale, card.Fields.Fix}, " ")
	var names []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > '~' || strings.ContainsRune(" \t\n\"'`,;()", r) }) {
		word, _, _ = strings.Cut(strings.TrimRight(word, ".!?"), ":") // a line number; of a URL only the scheme is left
		if strings.Contains(word, ".") && len(names) < mostNamed && fileName().MatchString(word) &&
			!notOurs().MatchString(word) && !slices.Contains(names, path.Clean(word)) {
			names = append(names, path.Clean(word))
		}
	}
	return names
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return !os.IsNotExist(err)
}

// maybeDeeper reports whether name could stand for a file further down, as "cart.js" does for apps/web/cart.js.
func (f *Files) maybeDeeper(root, name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.root != root || time.Since(f.listed) > listingLife {
		f.list(root)
	}
	if !f.whole {
		top, _, nested := strings.Cut(name, "/")
		return !nested || !exists(root, top)
	}
	return slices.ContainsFunc(f.paths, func(p string) bool { return strings.HasSuffix(p, "/"+name) && exists(root, p) })
}

func (f *Files) list(root string) {
	f.root, f.listed, f.paths, f.whole = root, time.Now(), nil, true
	_ = fs.WalkDir(os.DirFS(root), ".", func(p string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, len(f.paths) == mostListed:
			f.paths, f.whole = nil, false
			return fs.SkipAll
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", ".venv", "target", "vendor"}, entry.Name()):
			return fs.SkipDir
		}
		f.paths = append(f.paths, p)
		return nil
	})
}

// StaleReason says which files are missing.
func (e Entry) StaleReason() string {
	if len(e.Missing) == 1 {
		return e.Missing[0] + " no longer exists in the project"
	}
	return strings.Join(e.Missing, ", ") + " no longer exist in the project"
}
