package observer

import (
	"context"
	"slices"

	"github.com/tacit-memory/tacit/domain"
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

// verdicts says, by turn id, whether each turn that a human message in b answers was corrected.
func (b batch) verdicts(corrects func(domain.Event) bool) map[string]bool {
	marks := map[string]bool{}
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
