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
	marks := map[string]bool{}
	var previous domain.Event
	if t.batch.Before != nil {
		previous = *t.batch.Before
	}
	for _, e := range t.batch.Events {
		corrects := slices.ContainsFunc(corrections, func(c *entry) bool { return c.ID == e.ID })
		i := slices.IndexFunc(t.batch.Turns, func(turn domain.Turn) bool { return turn.ID == e.TurnID })
		switch opens := e.TurnID != previous.TurnID; {
		case e.Role != domain.RoleUser:
		case opens && i > 0:
			id := t.batch.Turns[i-1].ID
			marks[id] = marks[id] || corrects
		case !opens && i >= 0 && corrects: // a harmless word in mid-turn does not clear the turn
			marks[e.TurnID] = true
		}
		previous = e
	}
	if t.Ledger.MarkByObserver(ctx, marks) != nil {
		return "", errNotStored
	}
	return "marked", nil
}
