package domain

import (
	"errors"
	"path"
	"strings"
)

// What a team's server can hold against a caller.
var (
	ErrUnknownToken = errors.New("the team server does not know this token")
	ErrRemoved      = errors.New("this member was removed from the team")
	ErrNotInProject = errors.New("this member is not in the project")
)

// Teammate stands, on a laptop, for whoever else wrote a card.
const Teammate = "teammate"

// MemberID names a member in the team's ledger. A name that is added again is the same person.
func MemberID(name string) string { return NewID("m", strings.ToLower(name)) }

// TeamProjectID is a project's id in the team's ledger and on every laptop that shares it.
// It is the id that a laptop gives a clone of the remote called key.
func TeamProjectID(key string) string { return NewID("p", "remote:"+key) }

// TeamProject is the project called key, as the team's ledger keeps it.
func TeamProject(key string) Project {
	return Project{ID: TeamProjectID(key), Name: path.Base(key), Remote: key}
}

// MaxIDBytes is the longest id that the team's ledger keeps as it is, which is well within what an index takes.
const MaxIDBytes = 512

// Qualify turns the id that a laptop gave a conversation, turn or event into the team's.
// Whatever ids a member sends, they name only that member's rows in that project.
func (s Scope) Qualify(id string) string {
	if id == "" {
		return ""
	} else if len(id) > MaxIDBytes {
		id = NewID("x", id)
	}
	return s.PersonID + "/" + s.ProjectID + "/" + id
}

// Unqualify undoes Qualify, and says whose id it is.
func Unqualify(qualified string) (personID, id string) {
	personID, rest, _ := strings.Cut(qualified, "/")
	_, id, _ = strings.Cut(rest, "/")
	return personID, id
}

// Share is a project whose home is the team.
type Share struct {
	ProjectID string `json:"project"`
	// Seq is the team's number of the last change that the laptop's copy has.
	Seq int64 `json:"-"`
}

// Progress says how work that a member waits for stands. It is zero once that is done.
type Progress struct {
	Running bool `json:"running,omitempty"`
	// Reason says why it is neither running nor done.
	Reason Reason `json:"reason,omitempty"`
}
