package repo

import (
	"context"
	"errors"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// forgetConversations looks for what else holds their cards' words once for all, since that reads the whole project.
func (l *Ledger) forgetConversations(ctx context.Context, tx bun.Tx, ids ...string) (domain.Forgetting, error) {
	result := domain.Forgetting{Conversations: len(ids)}
	var forgotten []domain.Card
	for _, id := range ids {
		gone, err := l.takeBack(ctx, tx, id)
		if err != nil {
			return result, err
		}
		forgotten = append(forgotten, gone...)
	}
	result.Cards = len(forgotten)
	return result, errors.Join(deleteReviewsOf(ctx, tx, forgotten), eraseTraces(ctx, tx, forgotten))
}

// takeBack deletes a conversation and its quotes, and returns the cards that rested on it alone.
func (l *Ledger) takeBack(ctx context.Context, tx bun.Tx, id string) ([]domain.Card, error) {
	var c domain.Conversation
	if err := forUpdate(tx.NewSelect().Model(&c).Where("id = ?", id)).Scan(ctx); err != nil {
		return nil, err
	}
	kept, gone, err := unsaid(ctx, tx, id)
	if err != nil {
		return nil, err
	}
	return gone, errors.Join(
		saveCards(ctx, tx, kept...), entomb(ctx, tx, gone),
		l.deleteConversation(ctx, tx, c), leaveNote(ctx, tx, noteForgottenConversation, id, c.ProjectID),
	)
}

// unsaid is domain.Unsaid for every fact that quotes a conversation.
func unsaid(ctx context.Context, tx bun.Tx, conversationID string) (kept, gone []domain.Card, err error) {
	var cardIDs []string
	if err := tx.NewRaw("SELECT DISTINCT card_id FROM citations WHERE conversation_id = ?", conversationID).Scan(ctx, &cardIDs); err != nil {
		return nil, nil, err
	}
	cards, err := cardsByID(ctx, tx, cardIDs)
	if err != nil {
		return nil, nil, err
	}
	replacing, err := replacers(ctx, tx, cardIDs)
	if err != nil {
		return nil, nil, err
	}
	done := map[string]bool{}
	for _, card := range cards {
		if done[card.ID] {
			continue
		}
		versions := []domain.Card{card}
		if !card.Active() || replacing[card.ID] { // most have one version, and a query for each would take minutes
			if versions, err = history(ctx, tx, card.ID); err != nil {
				return nil, nil, err
			}
		}
		for _, version := range versions {
			done[version.ID] = true
		}
		stay, leave := domain.Unsaid(versions, conversationID)
		kept, gone = append(kept, stay...), append(gone, leave...)
	}
	return kept, gone, nil
}

// replacers returns the set of those cards that have replaced another.
func replacers(ctx context.Context, tx bun.Tx, cardIDs []string) (map[string]bool, error) {
	set := map[string]bool{}
	for page := range slices.Chunk(cardIDs, pageRows) {
		var ids []string
		if err := tx.NewRaw("SELECT superseded_by FROM cards WHERE superseded_by IN (?) AND superseded_by <> ''", bun.List(page)).Scan(ctx, &ids); err != nil {
			return nil, err
		}
		for _, id := range ids {
			set[id] = true
		}
	}
	return set, nil
}

// deleteConversation leaves only the counts of its model calls, and what keeps it from being read again.
func (l *Ledger) deleteConversation(ctx context.Context, tx bun.Tx, c domain.Conversation) error {
	turns := tx.NewSelect().Table("turns").Column("id").Where("conversation_id = ?", c.ID)
	counted, err := scanCounts(ctx, selectTurns(tx).Where("t.conversation_id = ?", c.ID).OrderExpr(newestTurnLast))
	if err != nil {
		return err
	}
	barred := make([]seenEvent, len(counted))
	for i, turn := range counted {
		barred[i].Hash = seenHash(c.PersonID, turn.ID)
	}
	if err := errors.Join(insertNew(ctx, tx, barred), eraseTurns(ctx, tx, turns), l.hidePast(ctx, tx, c.ID)); err != nil {
		return err
	}
	err = execAll(ctx, tx, turns, "DELETE FROM turn_marks WHERE turn_id IN (?0)", deleteJobs(domain.JobAnalyze)+" AND subject IN (?0)")
	if err != nil {
		return err
	}
	for _, table := range []string{"events", "turns", "citations", "intents", "whispers", "batches", "enrichments", "given", "sections", "uploads", "forks"} {
		if err := exec(tx.NewDelete().Table(table).Where("conversation_id = ?", c.ID).Exec(ctx)); err != nil {
			return err
		}
	}
	if err := sumHours(ctx, tx, c.PersonID, counted); err != nil {
		return err
	}
	return execAll(ctx, tx, c.ID, deleteJobs(domain.JobObserve)+" AND subject = ?0", "DELETE FROM conversations WHERE id = ?0")
}

// deleteJobs names the kind, without which no index finds a job by its subject.
func deleteJobs(kind domain.JobKind) string {
	return "DELETE FROM jobs WHERE kind = '" + string(kind) + "'"
}

func (l *Ledger) forgetProject(ctx context.Context, tx bun.Tx, id string) (result domain.Forgetting, err error) {
	var cards []domain.Card
	if err := tx.NewSelect().Model(&cards).Column("id", "project_id").Where("project_id = ? AND NOT global", id).Scan(ctx); err != nil {
		return result, err
	}
	if err := deleteCards(ctx, tx, cards); err != nil {
		return result, err
	}
	var conversationIDs []string
	if err := tx.NewRaw("SELECT id FROM conversations WHERE project_id = ?", id).Scan(ctx, &conversationIDs); err != nil {
		return result, err
	}
	if result, err = l.forgetConversations(ctx, tx, conversationIDs...); err != nil { // a global card may quote them
		return result, err
	}
	result.Cards += len(cards)
	if err := exec(tx.NewDelete().Table("directives").Where("substr(workspace_id, 1, ?) = ?", len(id), id).Exec(ctx)); err != nil {
		return result, err
	}
	// A draft that followed no turn cannot be told to be another project's.
	return result, errors.Join(execAll(ctx, tx, "", blankRewrites+" WHERE turn_id = ?0"), l.hidePast(ctx, tx, id), leaveNote(ctx, tx, noteWithdrawal, id, id))
}
