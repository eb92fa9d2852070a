package repo

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Receive takes a member's upload into the team's ledger, under the rules that bind the pool.
// Each conversation is a transaction of its own, so that the lock on cards is held only for cards.
func (l *Ledger) Receive(ctx context.Context, scope domain.Scope, up domain.Upload) (receipt domain.UploadReceipt, err error) {
	if up.Withdraw {
		return receipt, l.withdraw(ctx, scope)
	}
	if len(up.ForgottenCards)+len(up.ForgottenConversations)+len(up.Revived)+len(up.Cards)+len(up.Reviews) > 0 {
		err = l.write(ctx, "take cards", func(ctx context.Context, tx bun.Tx) error {
			if err := lockCards(ctx, tx); err != nil {
				return err
			}
			if err := l.receiveForgetting(ctx, tx, scope, up); err != nil {
				return err
			}
			receipt.Renamed, err = l.receiveCards(ctx, tx, scope, up)
			return err
		})
	}
	for _, talk := range up.Talk {
		if err == nil {
			err = l.write(ctx, "take conversation", func(ctx context.Context, tx bun.Tx) error { return l.receiveTalk(ctx, tx, scope, talk) })
		}
	}
	return receipt, err
}

func (l *Ledger) receiveForgetting(ctx context.Context, tx bun.Tx, scope domain.Scope, up domain.Upload) error {
	conversations := make([]string, len(up.ForgottenConversations))
	for i, id := range up.ForgottenConversations {
		conversations[i] = scope.Qualify(id)
	}
	if err := l.unsay(ctx, tx, scope, slices.Compact(slices.Sorted(slices.Values(conversations)))); err != nil {
		return err
	}
	if err := forgetOffered(ctx, tx, scope, up.ForgottenCards); err != nil || len(up.Revived) == 0 {
		return err
	}
	return exec(tx.NewDelete().Table("tombstones").Where("project_id = ? AND id IN (?)", scope.ProjectID, bun.List(up.Revived)).Exec(ctx))
}

// forgetOffered forgets the cards that a laptop knows by ids, all at once, so that the project is read once for their words.
func forgetOffered(ctx context.Context, tx bun.Tx, scope domain.Scope, ids []string) error {
	var forgotten []domain.Card
	taken := map[string]bool{}
	for _, id := range ids {
		if renamed, err := tx.NewSelect().Table("cards").Where("id = ?", renamedID(scope, id)).Exists(ctx); err != nil {
			return err
		} else if renamed {
			id = renamedID(scope, id)
		}
		if taken[id] {
			continue
		}
		versions, err := history(ctx, tx, id)
		if err != nil && !errors.Is(err, domain.ErrNotFound) {
			return err
		}
		versions = slices.DeleteFunc(versions, func(c domain.Card) bool { return taken[c.ID] || !scope.Sees(c) })
		if slices.Contains(domain.CardIDs(versions), id) {
			for _, version := range versions {
				forgotten, taken[version.ID] = append(forgotten, version), true
			}
		}
	}
	_, err := forgetVersions(ctx, tx, forgotten)
	return err
}

// unsay forgets conversations, which the team may know only from the cards that quote them.
func (l *Ledger) unsay(ctx context.Context, tx bun.Tx, scope domain.Scope, ids []string) error {
	conversations := make([]domain.Conversation, len(ids))
	for i, id := range ids {
		conversations[i] = domain.Conversation{ID: id, PersonID: scope.PersonID, Workspace: domain.Workspace{ProjectID: scope.ProjectID}}
	}
	if err := insertNew(ctx, tx, conversations); err != nil {
		return err
	}
	_, err := l.forgetConversations(ctx, tx, ids...)
	return err
}

// withdraw forgets all that a member has said in a project. Their teammates' words stay. It takes a page of
// conversations at a time, so that other writers get their turn and a request that times out keeps what it did.
func (l *Ledger) withdraw(ctx context.Context, scope domain.Scope) (err error) {
	for more := true; more && err == nil; {
		err = l.changeRights(ctx, "withdraw", scope.PersonID, func(ctx context.Context, tx bun.Tx) error {
			var ids []string
			err := tx.NewRaw(`? UNION SELECT conversation_id FROM citations JOIN cards ON cards.id = card_id
				WHERE project_id = ? AND conversation_id LIKE ? LIMIT ?`,
				conversationsIn(tx, scope), scope.ProjectID, scope.Qualify("%"), pageRows).Scan(ctx, &ids)
			if err != nil {
				return err
			}
			more = len(ids) == pageRows
			if err := l.unsay(ctx, tx, scope, ids); err != nil || more {
				return err
			}
			err = exec(tx.NewDelete().Table("directives").
				Where("person_id = ? AND substr(workspace_id, 1, ?) = ?", scope.PersonID, len(scope.ProjectID), scope.ProjectID).Exec(ctx))
			return errors.Join(err, leaveProject(ctx, tx, scope))
		})
	}
	return err
}

func (l *Ledger) receiveTalk(ctx context.Context, tx bun.Tx, scope domain.Scope, talk domain.Talk) error {
	c := domain.Conversation{
		ID: scope.Qualify(talk.ConversationID), PersonID: scope.PersonID, Workspace: domain.Workspace{ProjectID: scope.ProjectID, Path: domain.Cut(talk.Path, domain.MaxIDBytes)},
		History: talk.History, LiveSince: talk.LiveSince, StartedAt: talk.StartedAt, Turns: talk.TurnsBefore,
	}
	capture := Capture{Conversation: c}
	for _, e := range talk.Events {
		e.ID, e.TurnID, e.Text = scope.Qualify(e.ID), scope.Qualify(e.TurnID), domain.Cut(e.Text, domain.MaxEventChars)
		capture.Events = append(capture.Events, e)
	}
	for _, d := range talk.Digests {
		d.ID, d.TurnText = scope.Qualify(d.ID), d.Bounded()
		capture.Digests = append(capture.Digests, d)
	}
	if err := l.capture(ctx, tx, capture); err != nil {
		return err
	}
	for _, m := range talk.Marks {
		err := l.markByUser(ctx, tx, scope.Qualify(m.TurnID), m.ByUser)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	if len(talk.Whispered) > 0 {
		err := exec(tx.NewRaw(`INSERT INTO whispers (id, conversation_id, card_id, lane, delivered, at)
			SELECT ?0 || '/' || id, ?0, id, ?1, TRUE, ?2 FROM cards WHERE id IN (?3) AND ?4 ON CONFLICT DO NOTHING`,
			c.ID, domain.LaneFast, l.now(), bun.List(talk.Whispered), seenBy(scope)).Exec(ctx))
		if err != nil {
			return err
		}
	}
	return receiveGiven(ctx, tx, c, talk.Given)
}

// receiveGiven lets a conversation's turns count toward the trials and proofs of its own person.
func receiveGiven(ctx context.Context, tx bun.Tx, c domain.Conversation, given []domain.GivenTurns) error {
	if len(given) == 0 {
		return nil
	}
	book, _, err := readPlaybook(ctx, tx, c.PersonID, domain.SteeringRules{}, false)
	if err != nil {
		return err
	}
	for _, g := range given {
		d, err := book.Find(g.Subject)
		if err != nil {
			continue
		}
		if g.TrialID != d.Trial.ID {
			g.TrialID = ""
		}
		if g.ProofID != d.Proof.ID {
			g.ProofID = ""
		}
		row := givenRow{Given: g.Given, ConversationID: c.ID, Unit: g.Unit, AfterTurn: g.AfterTurn, UntilTurn: g.UntilTurn, At: g.At}
		if err := exec(tx.NewInsert().Model(&row).On("CONFLICT (conversation_id, subject) DO UPDATE").Exec(ctx)); err != nil {
			return err
		}
	}
	return nil
}
