package domain

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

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
