// Package place finds the repository that a folder is in. It reads git's files rather than
// running git, which would cost more than a whole hook.
package place

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// Of describes a folder, whether or not it still exists.
func Of(folder string) domain.Place {
	p := domain.Place{}
	p.Folder, p.Gone = resolve(folder)
	p.Root, p.Main = p.Folder, p.Folder
	if !filepath.IsAbs(p.Folder) { // unknown, or a path of another system
		return p
	}
	for dir := p.Folder; ; dir = filepath.Dir(dir) {
		if git, ok := gitDir(dir); ok {
			return inRepository(p, dir, git)
		}
		if dir == filepath.Dir(dir) {
			return p
		}
	}
}

// resolve follows the symlinks in as much of folder as exists.
func resolve(folder string) (resolved string, gone bool) {
	if !filepath.IsAbs(folder) {
		return filepath.Clean(folder), true
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved, false
	}
	folder = filepath.Clean(folder)
	if parent := filepath.Dir(folder); parent != folder {
		parent, _ = resolve(parent)
		return filepath.Join(parent, filepath.Base(folder)), true
	}
	return folder, true
}

// gitDir returns git's folder for the working tree whose top is dir.
func gitDir(dir string) (string, bool) {
	git := filepath.Join(dir, ".git")
	info, err := os.Stat(git)
	if err != nil || info.IsDir() {
		return git, err == nil
	}
	target, ok := strings.CutPrefix(firstLine(git), "gitdir:") // a linked worktree or a submodule
	return from(dir, strings.TrimSpace(target)), ok
}

func inRepository(p domain.Place, root, git string) domain.Place {
	p.Root, p.Main = root, root
	common := git
	if shared := firstLine(filepath.Join(git, "commondir")); shared != "" {
		common, _ = resolve(from(git, shared))
		p.Main = strings.TrimSuffix(common, string(filepath.Separator)+".git")
	}
	if branch, ok := strings.CutPrefix(firstLine(filepath.Join(git, "HEAD")), "ref: refs/heads/"); ok {
		p.Branch = branch
	}
	p.Remote = NormaliseRemote(remoteURL(filepath.Join(common, "config")))
	if local := strings.TrimPrefix(p.Remote, "file://"); strings.HasPrefix(local, ".") {
		p.Remote = filepath.ToSlash(from(p.Main, local))
	}
	// git writes this file when it creates a repository, and never again.
	p.Birth = "unknown"
	if info, err := os.Stat(filepath.Join(common, "description")); err == nil {
		p.Birth = strconv.FormatInt(info.ModTime().UnixNano(), 36)
	}
	return p
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func firstLine(path string) string {
	text, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.TrimSpace(line)
}
