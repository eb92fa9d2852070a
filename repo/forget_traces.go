package repo

import (
	"context"
	"errors"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// audience is whose conversations could see a card: with no project, those of every project.
type audience struct {
	projectID, personID string
	personal            bool
}

// eraseTraces erases copies of the cards' words from the conversations that could see them, and from Improve's drafts.
// Cards with one audience share one scan.
func eraseTraces(ctx context.Context, tx bun.Tx, cards []domain.Card) error {
	traces := map[audience]domain.Traces{}
	for _, card := range cards {
		to := audience{card.ProjectID, card.PersonID, card.Bucket.Personal()}
		if card.Global {
			to.projectID = ""
		}
		traces[to] = append(traces[to], card.Traces()...)
	}
	for to, all := range traces {
		slices.Sort(all)
		if err := to.erase(ctx, tx, slices.Compact(all)); err != nil {
			return err
		}
	}
	return nil
}

// erase does the matching itself, because SQLite folds the case of ASCII letters only.
func (a audience) erase(ctx context.Context, tx bun.Tx, traces domain.Traces) error {
	if len(traces) == 0 {
		return nil
	}
	reach := bun.SafeQuery("conversation_id IN (SELECT id FROM conversations WHERE (project_id = ? OR ?) AND (person_id = ? OR NOT ?))",
		a.projectID, a.projectID == "", a.personID, a.personal)
	turns, errTurns := holding(ctx, tx, traces, `SELECT id, '', prompt || final_answer || correction || COALESCE(calls, '') ||
		COALESCE(mid_turn_messages, '') || COALESCE(rejection_feedback, '') FROM turns WHERE ? AND NOT erased`, reach)
	events, errEvents := holding(ctx, tx, traces, "SELECT id, conversation_id, text FROM events WHERE ?", reach)
	intents, errIntents := holding(ctx, tx, traces, "SELECT id, '', text || ' ' || reason FROM intents WHERE ?", reach)
	drafts, errDrafts := holding(ctx, tx, traces, "SELECT id, '', draft || improved || explanation FROM rewrites WHERE person_id = ?", a.personID)
	if err := errors.Join(errTurns, errEvents, errIntents, errDrafts); err != nil {
		return err
	}
	var errs []error
	for _, turn := range turns {
		errs = append(errs, eraseTurnsAndReplies(ctx, tx, []string{turn.id}))
	}
	for _, e := range events { // the rest of a message may say something else, and may not have been observed yet
		errs = append(errs, exec(tx.NewRaw("UPDATE events SET text = ? WHERE conversation_id = ? AND id = ?", traces.Cut(e.text), e.conversationID, e.id).Exec(ctx)))
	}
	for _, intent := range intents {
		errs = append(errs, execAll(ctx, tx, intent.id, "DELETE FROM intents WHERE id = ?0"))
	}
	for _, draft := range drafts {
		errs = append(errs, execAll(ctx, tx, draft.id, blankRewrites+" WHERE id = ?0"))
	}
	return errors.Join(errs...)
}

const blankRewrites = "UPDATE rewrites SET draft = '', improved = '', explanation = ''"

type textRow struct{ id, conversationID, text string }

// holding streams the textRows of a query, and keeps those that hold one of the traces.
func holding(ctx context.Context, tx bun.Tx, traces domain.Traces, query string, args ...any) ([]textRow, error) {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []textRow
	for rows.Next() {
		var row textRow
		if err := rows.Scan(&row.id, &row.conversationID, &row.text); err != nil {
			return nil, err
		}
		if traces.In(row.text) {
			found = append(found, row)
		}
	}
	return found, rows.Err()
}
