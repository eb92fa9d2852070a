package domain

import (
	"cmp"
	"path/filepath"
	"slices"
)

// Place is what the file system says about a folder.
type Place struct {
	Folder string // absolute, with symlinks resolved
	Gone   bool   // the folder no longer exists
	Root   string // the top of its working tree; outside a repository, Folder
	Main   string // the top of the main working tree, which differs from Root in a linked worktree
	Remote string // normalised
	Branch string
	// Birth tells one repository from another that was later cloned into the same folder.
	// It is empty outside a repository.
	Birth string
}

// ProjectKey is a remote or a folder that a project has been seen under.
type ProjectKey struct {
	Key, ProjectID, Birth string
}

// FolderKey returns the Key of a folder.
func FolderKey(folder string) string { return "folder:" + folder }

// keys returns the place's own keys, the strongest first.
func (p Place) keys() []ProjectKey {
	keys := slices.Compact([]ProjectKey{{Key: FolderKey(p.Main), Birth: p.Birth}, {Key: FolderKey(p.Root), Birth: p.Birth}})
	if p.Remote != "" {
		return slices.Insert(keys, 0, ProjectKey{Key: "remote:" + p.Remote})
	}
	return keys
}

// KeysToTry lists every Key that could tell which project the place belongs to.
func (p Place) KeysToTry() (names []string) {
	for _, key := range p.keys() {
		names = append(names, key.Key)
	}
	for _, folder := range p.formerRoots() {
		names = append(names, FolderKey(folder))
	}
	return names
}

// Workspace returns the place's workspace, given those of KeysToTry that are known, and the keys to add or change.
func (p Place) Workspace(known []ProjectKey) (w Workspace, fresh []ProjectKey) {
	for _, root := range p.formerRoots() {
		if i := slices.IndexFunc(known, func(k ProjectKey) bool { return k.Key == FolderKey(root) && k.Birth != "" }); i >= 0 {
			return Workspace{ProjectID: known[i].ProjectID, Path: below(root, p.Folder)}, nil
		}
	}
	id := cmp.Or(p.claimedBy(known), NewID("p", p.keys()[0].Key))
	for _, key := range p.keys() {
		if key.ProjectID = id; !slices.Contains(known, key) {
			fresh = append(fresh, key)
		}
	}
	return Workspace{ProjectID: id, Path: below(p.Root, p.Folder)}, fresh
}

// claimedBy returns the project that the first known key of a place points to.
// A folder that now holds a clone of another repository points nowhere.
func (p Place) claimedBy(known []ProjectKey) string {
	for _, key := range p.keys() {
		for _, k := range known {
			recloned := p.Remote != "" && k.Birth != "" && k.Birth != p.Birth
			if k.Key == key.Key && !recloned {
				return k.ProjectID
			}
		}
	}
	return ""
}

// formerRoots lists, nearest first, the folders that may have been the working tree of a place that is gone.
func (p Place) formerRoots() []string {
	var roots []string
	for dir := p.Folder; p.Gone && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dir == p.Root && p.Birth != "" {
			break // a repository that still exists speaks for itself
		}
		roots = append(roots, dir)
	}
	return roots
}

func below(root, folder string) string {
	rel, err := filepath.Rel(root, folder)
	if err != nil || rel == "." {
		return ""
	}
	return filepath.ToSlash(rel)
}
