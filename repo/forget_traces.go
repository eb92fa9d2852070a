package repo

import (
	"context"
	"errors"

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
		if len(all) == 0 {
			continue
		}
		if err := to.erase(ctx, tx, all.Finder()); err != nil {
			return err
		}
	}
	return nil
}

// erase does the matching itself, because SQLite folds the case of ASCII letters only.
func (a audience) erase(ctx context.Context, tx bun.Tx, traces domain.TraceFinder) error {
	reach := bun.SafeQuery("conversation_id IN (SELECT id FROM conversations WHERE (project_id = ? OR ?) AND (person_id = ? OR NOT ?))",
		a.projectID, a.projectID == "", a.personID, a.personal)
	turns, errTurns := holding(ctx, tx, traces, `SELECT id, 0, 0, prompt || final_answer || correction || COALESCE(calls, '') ||
		COALESCE(mid_turn_messages, '') || COALESCE(rejection_feedback, '') FROM turns WHERE ? AND NOT erased`, reach)
	events, errEvents := holding(ctx, tx, traces, "SELECT conversation_id, record, seq, text FROM events WHERE ?", reach)
	intents, errIntents := holding(ctx, tx, traces, "SELECT id, 0, 0, text || ' ' || reason FROM intents WHERE ?", reach)
	drafts, errDrafts := holding(ctx, tx, traces, "SELECT id, 0, 0, draft || improved || explanation FROM rewrites WHERE person_id = ?", a.personID)
	if err := errors.Join(errTurns, errEvents, errIntents, errDrafts); err != nil {
		return err
	}
	turnIDs := make([]string, len(turns))
	for i, turn := range turns {
		turnIDs[i] = turn.id
	}
	errs := []error{eraseTurnsAndReplies(ctx, tx, turnIDs)}
	for _, e := range events { // the rest of a message may say something else, and may not have been observed yet
		errs = append(errs, exec(tx.NewRaw("UPDATE events SET text = ? WHERE conversation_id = ? AND record = ? AND seq = ?",
			traces.Cut(e.text), e.id, e.record, e.seq).Exec(ctx)))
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

// textRow is a text and the key of its row. An event's is its conversation's id, with record and seq.
type textRow struct {
	id, text    string
	record, seq int64
}

// holding streams the textRows of a query, and keeps those that hold one of the traces.
func holding(ctx context.Context, tx bun.Tx, traces domain.TraceFinder, query string, args ...any) ([]textRow, error) {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []textRow
	for rows.Next() {
		var row textRow
		if err := rows.Scan(&row.id, &row.record, &row.seq, &row.text); err != nil {
			return nil, err
		}
		if traces(row.text) {
			found = append(found, row)
		}
	}
	return found, rows.Err()
}
