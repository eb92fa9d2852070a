package briefing

import (
	"context"
	"time"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/steering"
)

// addSteering gives a conversation its steering section, or a subagent its conversation's.
func (b *Briefer) addSteering(ctx context.Context, a *Answer, client agent.Client) error {
	how := steering.Opening{
		Blank: a.hook.Subagent || a.request.Source == "compact",
		Fork:  a.request.Source == "fork",
	}
	// Older clients call a fork a resume.
	if how.Fork || a.request.Source == "resume" {
		how.Parent = func() string { return b.parentOf(ctx, a, client) }
	}
	return b.steer(a, func() (steering.Steer, error) { return b.Steering.Open(ctx, a.conversation, how) })
}

// addWithdrawal tells an open conversation of directives that the user has taken back.
func (b *Briefer) addWithdrawal(ctx context.Context, a *Answer) error {
	return b.steer(a, func() (steering.Steer, error) { return b.Steering.Update(ctx, a.conversation) })
}

// unsaved is steering that a hook was given and the ledger does not have yet.
type unsaved struct {
	steering.Steer
	saved chan struct{}
}

func (b *Briefer) steer(a *Answer, ask func() (steering.Steer, error)) error {
	c := a.conversation
	value, _ := b.steered.Load(c.ID)
	earlier, busy := value.(*unsaved)
	st, err := ask()
	if busy && st.Changes() {
		// The hook before this one has printed but is not yet on record, and may have said the same.
		select {
		case <-earlier.saved:
			st, err = ask()
		case <-time.After(touchPatience):
		}
	}
	if busy {
		st = st.Following(earlier.Steer)
	}
	if a.steer = st; st.Text != "" {
		a.sections = append(a.sections, st.Text)
	}
	if st.Changes() && !a.hook.Subagent {
		given := &unsaved{st, make(chan struct{})}
		b.steered.Store(c.ID, given)
		a.records = append(a.records, func(ctx context.Context) error { return b.Steering.Delivered(ctx, c, st) })
		a.releases = append(a.releases, func() {
			b.steered.CompareAndDelete(c.ID, given)
			close(given.saved)
		})
	}
	return err
}

// parentOf returns the conversation that a fork continues, if its transcript tells: a fork copies its parent's turns.
func (b *Briefer) parentOf(ctx context.Context, a *Answer, client agent.Client) string {
	for chunk, err := range b.Capture.Reader.Read(client, a.hook.Transcript, "") {
		if err != nil || len(chunk.Digests) == 0 {
			break
		}
		if turn, err := b.Ledger.MarkedTurn(ctx, chunk.Digests[0].ID); err == nil && turn.ConversationID != a.conversation.ID {
			return turn.ConversationID
		}
		break
	}
	return ""
}

// addEnrichment has a model write a note beside the prompt. If that fails or is slow, the prompt goes without.
func (b *Briefer) addEnrichment(ctx context.Context, a *Answer) {
	wait := b.Steering.EnrichWait(a.hook.Prompt)
	if wait == 0 || agent.IsCommand(a.hook.Prompt) {
		return
	}
	if paused, err := b.Ledger.Paused(ctx, a.conversation); paused || err != nil {
		return
	}
	a.warn(wait)
	note, err := b.Steering.Enrich(ctx, a.conversation, a.hook.Prompt)
	if err != nil || note.Note == "" || len(note.Framed()) > a.room() {
		return // the run is on record with its outcome
	}
	a.sections = append(a.sections, note.Framed())
	a.records = append(a.records, func(ctx context.Context) error { return b.Ledger.SaveEnrichment(ctx, note) })
}
