package web

import (
	"cmp"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// projects are those that the ledger knows, by name.
type projects []domain.Project

func (all projects) find(id string) domain.Project {
	if i := slices.IndexFunc(all, func(p domain.Project) bool { return p.ID == id }); i >= 0 {
		return all[i]
	}
	return domain.Project{}
}

// Name returns a project's name, with its remote or folder where that is needed to tell it from another.
func (all projects) Name(id string) string {
	p := all.find(id)
	if p.Root == "." { // some transcripts do not say where they were made
		return "unknown folder"
	}
	if slices.ContainsFunc(all, func(other domain.Project) bool { return other.ID != id && other.Name == p.Name }) {
		return p.Name + " (" + cmp.Or(p.Remote, p.Root) + ")"
	}
	return p.Name
}

func own(projectID string) domain.Scope {
	return domain.Scope{PersonID: domain.Self, ProjectID: projectID}
}
