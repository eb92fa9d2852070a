package domain

import "time"

// DirectiveState is where a directive stands in its life.
type DirectiveState string

// The states of a directive. DirectiveOff is only ever shown: the switch hides
// the state beneath it, which returns when the directive is switched on.
const (
	DirectiveQueued    DirectiveState = "queued"
	DirectiveCandidate DirectiveState = "candidate"
	DirectiveActive    DirectiveState = "active"
	DirectiveRetired   DirectiveState = "retired"
	DirectiveRemoved   DirectiveState = "removed"
	DirectiveOff       DirectiveState = "off"
)

// DirectiveStates lists every state that a directive can show.
func DirectiveStates() []DirectiveState {
	return []DirectiveState{
		DirectiveQueued, DirectiveCandidate, DirectiveActive, DirectiveRetired, DirectiveRemoved, DirectiveOff,
	}
}

// Directive is one imperative sentence for the agent.
type Directive struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// WorkspaceID is the directive's scope; it is empty for a global one.
	WorkspaceID string         `json:"workspace_id,omitempty"`
	Typed       bool           `json:"typed"`
	State       DirectiveState `json:"state"`
	Off         bool           `json:"off"`
	// Reason says why it was retired.
	Reason string `json:"reason,omitempty"`
	// Unvouched is a URL or command in Text that the user never typed and has not yet approved.
	Unvouched string `json:"unvouched,omitempty"`
	// NotSeenSince is set while the folder of its workspace is gone.
	NotSeenSince time.Time `json:"not_seen_since,omitzero"`

	Trial     Trial     `json:"trial,omitzero"`
	Proof     Proof     `json:"proof,omitzero"`
	Receipt   Receipt   `json:"receipt"`
	CreatedAt time.Time `json:"created_at"`
	// EndedAt is when it was retired or removed.
	EndedAt time.Time `json:"ended_at,omitzero"`
}

// Receipt says where a directive's wording came from. It holds no prompt text.
type Receipt struct {
	Version   int         `json:"version"`
	UpdatedAt time.Time   `json:"updated_at"`
	Reports   []ReportRef `json:"reports,omitempty"`
	RunID     string      `json:"run,omitempty"`
	// Run is set in a laptop's copy of a directive, since the run is on record only in the team's ledger.
	Run        *Run      `json:"pool_run,omitempty"`
	ApprovedAt time.Time `json:"approved_at,omitzero"`
	VerdictAt  time.Time `json:"verdict_at,omitzero"`
}

// ReportRef names a report that a distillation read.
type ReportRef struct {
	ConversationID string  `json:"conversation"`
	Turn           int     `json:"turn"`
	Trigger        Trigger `json:"trigger"`
}

// Shown returns the state as the user sees it.
func (d Directive) Shown() DirectiveState {
	if d.Off && !d.Ended() {
		return DirectiveOff
	}
	return d.State
}

// Ended reports whether d was retired or removed. It is then kept only so that it is not proposed again.
func (d Directive) Ended() bool { return d.State == DirectiveRetired || d.State == DirectiveRemoved }

// Injected reports whether new conversations are given d.
func (d Directive) Injected() bool {
	return !d.Off && (d.State == DirectiveActive || d.State == DirectiveCandidate)
}

// Withdrawn reports whether the user took d back, which open conversations are told.
func (d Directive) Withdrawn() bool { return d.Off || d.State == DirectiveRemoved }

// AwaitsUser reports whether d stays queued until the user starts it.
func (d Directive) AwaitsUser(rules SteeringRules) bool {
	return d.State == DirectiveQueued && (d.Unvouched != "" || rules.Approve && d.Receipt.ApprovedAt.IsZero())
}

// requeue frees the slot and forgets the trial.
func (d *Directive) requeue() {
	d.State, d.Trial = DirectiveQueued, Trial{}
}

func (d *Directive) retire(reason string, now time.Time) {
	d.State, d.Reason, d.EndedAt, d.Receipt.VerdictAt = DirectiveRetired, reason, now, now
	d.Trial.OpenUntil = time.Time{}
	if d.Proof.Running() {
		d.Proof = Proof{}
	}
}

// reword raises the version. A proof is about one wording, so it starts over.
func (d *Directive) reword(text string, now time.Time) {
	d.Text, d.Proof = text, Proof{}
	d.Receipt.Version++
	d.Receipt.UpdatedAt = now
}
