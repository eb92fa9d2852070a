package observer

import (
	"context"
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

// markCorrections gives the model's verdict on every turn that a human message in the batch answers.
func (t *turn) markCorrections(ctx context.Context, args eventArguments) (string, error) {
	corrections, err := t.events(args.EventIDs)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(corrections, func(e *entry) bool { return e.Role != domain.RoleUser }) {
		return "", mistake("only a user event can be a correction")
	}
	corrects := func(e domain.Event) bool {
		return slices.ContainsFunc(corrections, func(c *entry) bool { return c.ID == e.ID })
	}
	if t.Ledger.MarkByObserver(ctx, t.batch.verdicts(corrects)) != nil {
		return "", errNotStored
	}
	return "marked", nil
}

// verdicts says, by turn id, whether each turn that b follows up was corrected.
func (b batch) verdicts(corrects func(domain.Event) bool) map[string]bool {
	marks := map[string]bool{}
	for _, turn := range b.unanswered() {
		marks[turn.ID] = false
	}
	var previous domain.Event
	if b.Before != nil {
		previous = *b.Before
	}
	for _, e := range b.Events {
		i := slices.IndexFunc(b.Turns, func(turn domain.Turn) bool { return turn.ID == e.TurnID })
		switch opens := e.TurnID != previous.TurnID; {
		case e.Role != domain.RoleUser:
		case opens && i > 0:
			id := b.Turns[i-1].ID
			marks[id] = marks[id] || corrects(e)
		case !opens && i >= 0 && corrects(e): // a harmless word in mid-turn does not clear the turn
			marks[e.TurnID] = true
		}
		previous = e
	}
	return marks
}

// markAcknowledged clears the turns that an empty batch answers, since "thanks" corrects nothing.
// One turn without a verdict would cost trials and the trend those of all the others.
func (o *Observer) markAcknowledged(ctx context.Context, b batch) error {
	marks := b.verdicts(func(domain.Event) bool { return false })
	if len(marks) == 0 {
		return nil
	}
	return o.Ledger.MarkByObserver(ctx, marks)
}

// unanswered returns the turns that b follows with no typed reply, but with a plan, a paste, a command or shell input.
func (b batch) unanswered() (turns []domain.Turn) {
	events := b.Events
	if b.Before != nil {
		events = slices.Concat([]domain.Event{*b.Before}, events)
	}
	for i := 1; i < len(events); i++ {
		previous, e := events[i-1], events[i]
		if e.TurnID == previous.TurnID || e.Role == domain.RoleUser && !agent.IsCommand(e.Text) {
			continue
		}
		at := slices.IndexFunc(b.Turns, func(turn domain.Turn) bool { return turn.ID == e.TurnID })
		if at > 0 && b.Turns[at-1].ID == previous.TurnID {
			turns = append(turns, b.Turns[at-1])
		}
	}
	return turns
}

// markUnanswered clears the unanswered turns, for which the model has no cause to call mark_corrections.
// One that the detector marked for a word in mid-turn is left to the model.
func (o *Observer) markUnanswered(ctx context.Context, b batch) error {
	marks := map[string]bool{}
	for _, turn := range b.unanswered() {
		if !turn.Corrected {
			marks[turn.ID] = false
		}
	}
	if len(marks) == 0 {
		return nil
	}
	return o.Ledger.MarkByObserver(ctx, marks)
}
