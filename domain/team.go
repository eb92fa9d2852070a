package domain

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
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

// Upload is what has changed on a laptop in one shared project. Sending it twice does no harm.
type Upload struct {
	// Withdraw says that the member forgot the whole project, and so all that they gave to it.
	Withdraw               bool     `json:"withdraw,omitempty"`
	ForgottenCards         []string `json:"forgotten_cards,omitempty"`
	ForgottenConversations []string `json:"forgotten_conversations,omitempty"`
	// Revived names forgotten cards that the member has since imported again.
	Revived  []string     `json:"revived,omitempty"`
	Cards    []SharedCard `json:"cards,omitempty"`
	Reviews  []Review     `json:"reviews,omitempty"`
	Talk     []Talk       `json:"talk,omitempty"`
	Feedback []Feedback   `json:"feedback,omitempty"`
}

// Feedback is what a member did with a rewrite that the pool made.
type Feedback struct {
	RewriteID string `json:"rewrite"`
	Applied   bool   `json:"applied,omitempty"`
	Vote      Vote   `json:"vote,omitempty"`
	Reason    string `json:"reason,omitempty"`
}

// Progress says how work that a member waits for stands. It is zero once that is done.
type Progress struct {
	Running bool `json:"running,omitempty"`
	// Reason says why it is neither running nor done.
	Reason Reason `json:"reason,omitempty"`
}

// MaxUploadItems is the limit on each list in an Upload, which bounds how long one holds the ledger's locks.
const MaxUploadItems = 500

// Validate refuses what no laptop sends.
func (u Upload) Validate() error {
	longest := max(len(u.ForgottenCards), len(u.ForgottenConversations), len(u.Revived), len(u.Cards), len(u.Reviews), len(u.Talk), len(u.Feedback))
	named := !slices.Contains(u.ForgottenConversations, "")
	for _, talk := range u.Talk {
		longest = max(longest, len(talk.Events), len(talk.Digests), len(talk.Given), len(talk.Marks))
		named = named && talk.ConversationID != "" && talk.TurnsBefore >= 0 &&
			!slices.ContainsFunc(talk.Events, func(e Event) bool { return e.ID == "" }) &&
			!slices.ContainsFunc(talk.Digests, func(d Digest) bool { return d.ID == "" })
	}
	switch {
	case longest > MaxUploadItems:
		return fmt.Errorf("a list is over the limit of %d items", MaxUploadItems)
	case !named:
		return errors.New("a conversation, turn or event has no id")
	}
	return nil
}

// UploadReceipt answers an Upload.
type UploadReceipt struct {
	// Renamed names the cards whose ids were taken. The feed brings them back under new ones.
	Renamed []string `json:"renamed,omitempty"`
}

// SharedCard is a card on its way to or from the team.
type SharedCard struct {
	Card
	Links []Link `json:"links,omitempty"`
	// ByTeammate says that someone other than the laptop's user wrote it.
	ByTeammate bool `json:"by_teammate,omitempty"`
}

// Talk is the next stretch of a conversation, for the pool to read. It names no folder, client or session.
type Talk struct {
	ConversationID string `json:"conversation"`
	// Path is below the project's root.
	Path      string    `json:"path,omitempty"`
	History   bool      `json:"history,omitempty"`
	LiveSince time.Time `json:"live_since,omitzero"`
	StartedAt time.Time `json:"started_at"`

	Events []Event `json:"events,omitempty"`
	// Digests are the turns that follow the first TurnsBefore.
	Digests     []Digest `json:"digests,omitempty"`
	TurnsBefore int      `json:"turns_before,omitempty"`

	// Whispered names the project's cards that the conversation was handed, so that the pool learns no echo.
	Whispered []string `json:"whispered,omitempty"`
	// Given is what it got of the pool's directives, and Marks the user's own word on its turns.
	Given []GivenTurns `json:"given,omitempty"`
	Marks []UserMark   `json:"marks,omitempty"`
}

// GivenTurns is a Given with the turns that count toward it.
type GivenTurns struct {
	Given
	Unit      string    `json:"unit"`
	AfterTurn int       `json:"after_turn"`
	UntilTurn *int      `json:"until_turn,omitempty"`
	At        time.Time `json:"at"`
}

// UserMark is whether the user holds that a turn was corrected. Nil takes that back.
type UserMark struct {
	TurnID string `json:"turn"`
	ByUser *bool  `json:"corrected"`
}

// Feed is the next changes to a project that one member may see.
type Feed struct {
	Cards     []SharedCard `json:"cards,omitempty"`
	Forgotten []string     `json:"forgotten,omitempty"`
	// Seq is the number of the last change covered.
	Seq int64 `json:"seq"`
	// More says that later changes are waiting. Otherwise Reviews holds all that are pending.
	More    bool     `json:"more,omitempty"`
	Reviews []Review `json:"reviews,omitempty"`
}

// Validate refuses what no server sends in answer to a request for the changes after a number.
func (f Feed) Validate(after int64) error {
	switch {
	case f.More && f.Seq == after:
		return errors.New("the team's feed does not move on")
	case slices.ContainsFunc(f.Reviews, func(r Review) bool { return !r.WellFormed() }):
		return errors.New("the team's feed holds a malformed review")
	}
	return nil
}

// CheckIn is what a laptop tells the team of its user rather than of a project.
type CheckIn struct {
	Timezone string `json:"timezone,omitempty"`
	// Hurry says that the user is waiting for their work, and Wake that held work should be tried again.
	Hurry bool `json:"hurry,omitempty"`
	Wake  bool `json:"wake,omitempty"`
	// Approve says that the user starts each trial themselves.
	Approve bool `json:"approve,omitempty"`
	// Directives are the pool's, as the user has changed them.
	Directives []Directive `json:"directives,omitempty"`
	// ReportsSince is the time of the latest report that the laptop has.
	ReportsSince time.Time `json:"reports_since,omitzero"`
}

// Heads holds, for each project of a member, the number of its latest change.
type Heads map[string]int64

// Inbox is what the pool has made for one member alone.
type Inbox struct {
	// Backlog is read first: if it is empty, the rest and the feeds up to Heads hold all the results.
	Backlog    []Backlog    `json:"backlog,omitempty"`
	Heads      Heads        `json:"heads"`
	Directives []*Directive `json:"directives,omitempty"`
	Reports    []Report     `json:"reports,omitempty"`
	Whispers   []Whisper    `json:"whispers,omitempty"`
	Deferred   []Intent     `json:"deferred,omitempty"`
}
