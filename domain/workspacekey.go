package domain

import (
	"path"
	"slices"
	"strings"
	"time"
)

// Key is the workspace as a directive's scope. The zero workspace has the empty key of the global scope.
func (w Workspace) Key() string { return path.Join(w.ProjectID, w.Path) }

// ParseWorkspaceKey undoes Key.
func ParseWorkspaceKey(key string) Workspace {
	project, below, _ := strings.Cut(key, "/")
	return Workspace{ProjectID: project, Path: below}
}

// WorkspaceInfo is what the ledger knows of a workspace.
type WorkspaceInfo struct {
	Key string `json:"id"`
	// Name is its folder's, with as many parents as tell it from its namesakes, as in "a/web".
	Name string `json:"name"`
	// Folder is its place in the project's main working tree, with forward slashes.
	Folder string `json:"folder"`
	// Seen is when a conversation last started there.
	Seen time.Time `json:"seen,omitzero"`
}

// NameWorkspaces gives each workspace the shortest name that is its alone.
func NameWorkspaces(all []WorkspaceInfo) {
	tail := func(folder string, parts int) string {
		names := strings.Split(strings.Trim(folder, "/"), "/")
		return strings.Join(names[max(0, len(names)-parts):], "/")
	}
	for i, w := range all {
		for parts := 1; ; parts++ {
			name := tail(w.Folder, parts)
			all[i].Name = name
			if !slices.ContainsFunc(all, func(o WorkspaceInfo) bool { return o.Key != w.Key && strings.EqualFold(tail(o.Folder, parts), name) }) {
				break
			}
			if name == tail(w.Folder, parts+1) { // two projects have had one folder
				all[i].Name = name + "#" + ParseWorkspaceKey(w.Key).ProjectID
				break
			}
		}
	}
}

// Lineage returns the keys of those workspaces whose directives apply in a conversation: its
// own and its parents in the project, then any that holds its folder, nearest first.
func Lineage(c Conversation, folder string, known []WorkspaceInfo) []string {
	var keys []string
	for key := c.Key(); key != "." && key != ""; key = path.Dir(key) {
		keys = append(keys, key)
	}
	outer := slices.DeleteFunc(slices.Clone(known), func(w WorkspaceInfo) bool {
		return ParseWorkspaceKey(w.Key).ProjectID == c.ProjectID || !strings.HasPrefix(folder, strings.TrimSuffix(w.Folder, "/")+"/")
	})
	slices.SortStableFunc(outer, func(a, b WorkspaceInfo) int { return len(b.Folder) - len(a.Folder) })
	for _, w := range outer {
		keys = append(keys, w.Key)
	}
	return keys
}
