package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/internal/home"
)

// Install registers Tacit with the targets and returns the files that it changed.
// If one file cannot be parsed, it changes none.
func Install(targets []Target, commands Commands, dir home.Dir) (changed []string, err error) {
	origins := loadOrigins(dir)
	var files []*file
	for _, target := range targets {
		server := commands.server()
		for _, path := range target.files() {
			f, err := target.edit(path, target.wanted(commands), &server, origins)
			if err != nil {
				return nil, fmt.Errorf("%w; nothing was changed", err)
			}
			files = append(files, f)
		}
	}
	if err := origins.save(dir); err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.edited == f.text {
			continue
		}
		if err := f.write(); err != nil {
			return changed, err
		}
		changed = append(changed, f.path)
	}
	return changed, nil
}

// Uninstall takes Tacit out of every file that it can parse, and returns those that it changed.
func Uninstall(targets []Target, dir home.Dir) (changed []string, err error) {
	origins := loadOrigins(dir)
	for _, target := range targets {
		for _, path := range slices.Backward(target.files()) {
			f, failed := target.edit(path, nil, nil, origins)
			if failed == nil && f.edited != f.text {
				if failed = f.restore(origins[path]); failed == nil {
					changed = append(changed, path)
				}
			}
			err = errors.Join(err, failed)
		}
	}
	return changed, err
}

func (t Target) files() []string { return slices.Compact([]string{t.HooksFile, t.MCPFile}) }

func (t Target) wanted(commands Commands) (wanted []Registration) {
	for _, event := range t.Known() {
		// A hook gives up long before this by itself. Only a prompt may wait for a model.
		timeout := 3 * time.Second
		if event.Hook == "prompt" {
			timeout = 30 * time.Second
		}
		unit := time.Second
		if t.Milliseconds {
			unit = time.Millisecond
		}
		wanted = append(wanted, Registration{event.Name, commands.hook(event.Hook, t.Name()), int(timeout / unit)})
	}
	return wanted
}

// edit works out a file's new text, and notes in origins how a file was that has nothing of Tacit's yet.
func (t Target) edit(path string, hooks []Registration, wanted *server, origins origins) (*file, error) {
	f, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if isTOML(path) {
		if !strings.Contains(f.text, serverTable) {
			origins[path] = f.origin()
		}
		f.edited, err = setTOMLServer(f.text, wanted)
	} else {
		err = t.editJSON(f, hooks, wanted, origins)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w", path, err)
	}
	return f, nil
}

func (t Target) editJSON(f *file, hooks []Registration, wanted *server, origins origins) error {
	settings, err := t.parse(f)
	if err != nil {
		return err
	}
	if len(settings.registered()) == 0 && settings.server().Command == "" {
		if wanted == nil {
			f.edited = f.text
			return nil
		}
		origin := f.origin()
		origin.Empty = settings.empties()
		origins[f.path] = origin
	}
	if f.path == t.HooksFile {
		err = settings.setHooks(hooks, origins[f.path].Empty)
	}
	if f.path == t.MCPFile && err == nil {
		err = settings.setServer(wanted, origins[f.path].Empty)
	}
	f.edited = settings.root.String()
	return err
}

func (t Target) parse(f *file) (*tree, error) {
	if strings.Trim(f.text, space) == "" {
		return parseTree("{}\n", t.Comments)
	}
	return parseTree(f.text, t.Comments)
}

func isTOML(path string) bool { return filepath.Ext(path) == ".toml" }
