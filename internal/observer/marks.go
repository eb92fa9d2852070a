package observer

import (
	"context"
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

// markCorrections gives the model's verdict on every turn that the batch follows up.
func (t *turn) markCorrections(ctx context.Context, args eventArguments) (string, error) {
	entries, err := t.events(args.EventIDs)
	if err != nil {
		return "", err
	}
	corrections := map[string]bool{}
	for _, e := range entries {
		if corrections[e.ID] = true; e.Role != domain.RoleUser {
			return "", mistake("only a user event can be a correction")
		}
	}
	if t.Ledger.MarkByObserver(ctx, t.batch.verdicts(true, corrections)) != nil {
		return "", errNotStored
	}
	return "marked", nil
}

// verdicts says, by turn id, whether each turn that b follows up was corrected, given the ids of the events that correct.
//
// Until b is judged, only the turns that no typed reply follows have a verdict, since the model has no cause to give
// them one: a plan, a paste, a command or shell input came next. Those that the detector marked for a word in mid-turn
// wait for the model too. One turn without a verdict would cost trials and the trend those of all the others.
func (b batch) verdicts(judged bool, corrections map[string]bool) map[string]bool {
	marks := map[string]bool{}
	var previous domain.Event
	if b.Before != nil {
		previous = *b.Before
	}
	for _, e := range b.Events {
		i := slices.IndexFunc(b.Turns, func(turn domain.Turn) bool { return turn.ID == e.TurnID })
		opens, human := e.TurnID != previous.TurnID, e.Role == domain.RoleUser
		switch {
		case opens && i > 0 && (human || b.Turns[i-1].ID == previous.TurnID):
			before, replied := b.Turns[i-1], human && !agent.IsCommand(e.Text)
			if judged || !replied && !before.Corrected {
				marks[before.ID] = marks[before.ID] || corrections[e.ID]
			}
		case !opens && i >= 0 && corrections[e.ID]: // a harmless word in mid-turn does not clear the turn
			marks[e.TurnID] = true
		}
		previous = e
	}
	return marks
}
