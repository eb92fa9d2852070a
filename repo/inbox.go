package repo

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// reportsOverlap is how far back reports are sent again. A report bears the time of its trigger,
// so one whose model call was slow lands behind later ones.
const reportsOverlap = time.Hour

// TakeCheckIn does what a member's laptop asks about their directives and their work.
func (l *Ledger) TakeCheckIn(ctx context.Context, personID string, in domain.CheckIn, rules domain.SteeringRules) error {
	rules.Approve = rules.Approve || in.Approve
	for _, copied := range in.Directives {
		_, err := l.ChangePlaybook(ctx, PlaybookChange{
			PersonID: personID, Rules: rules,
			// One that is only switched on again stays queued, as it does on a laptop.
			KeepSlots: copied.Shown() == domain.DirectiveQueued && copied.Receipt.ApprovedAt.IsZero(),
			Apply: func(book *domain.Playbook, now time.Time) error {
				book.Adopt(copied, now)
				return nil
			},
		})
		if err != nil {
			return err
		}
	}
	if in.Wake {
		err := l.write(ctx, "wake work", func(ctx context.Context, tx bun.Tx) error {
			return exec(tx.NewRaw("UPDATE jobs SET due_at = ?0 WHERE person_id = ?1 AND due_at > ?0 AND reason <> ''", l.now(), personID).Exec(ctx))
		})
		if err != nil {
			return err
		}
	}
	if in.Hurry {
		return l.Hurry(ctx, personID)
	}
	return nil
}

// MemberInbox returns what the pool holds for one member alone, under the ids that their laptop knows.
// A queued whisper is handed over once: one that is lost on the way costs a hint, never a card.
func (l *Ledger) MemberInbox(ctx context.Context, personID string, reportsSince time.Time) (inbox domain.Inbox, err error) {
	if inbox.Backlog, err = l.BacklogOf(ctx, personID); err != nil {
		return inbox, err
	}
	book, _, err := readPlaybook(ctx, l.db, personID, domain.SteeringRules{}, false)
	if err != nil {
		return inbox, wrap("read inbox", err)
	}
	if !reportsSince.IsZero() {
		reportsSince = reportsSince.Add(-reportsOverlap)
	}
	var reports []reportRow
	err = errors.Join(
		l.db.NewSelect().Model(&reports).Where("person_id = ? AND at > ?", personID, reportsSince).Order("at").Limit(pageRows).Scan(ctx),
		withoutCard(l.db.NewSelect().Model(&inbox.Deferred)).Where("person_id = ?", personID).Order("created_at DESC").Limit(pageRows).Scan(ctx),
		l.db.NewRaw(`DELETE FROM whispers WHERE NOT delivered AND EXISTS (
			SELECT 1 FROM conversations AS c WHERE c.id = conversation_id AND c.person_id = ?) RETURNING *`, personID).Scan(ctx, &inbox.Whispers),
	)
	if err == nil {
		inbox.Heads, err = l.heads(ctx, personID)
	}
	if err == nil {
		err = l.attachRuns(ctx, book.Directives)
	}
	local := func(ids ...*string) {
		for _, id := range ids {
			_, *id = domain.Unqualify(*id)
		}
	}
	inbox.Directives = book.Directives
	for _, d := range inbox.Directives {
		for i := range d.Receipt.Reports {
			local(&d.Receipt.Reports[i].ConversationID)
		}
	}
	for _, row := range reports {
		local(&row.TurnID, &row.ConversationID)
		inbox.Reports = append(inbox.Reports, row.Report)
	}
	for i := range inbox.Deferred {
		local(&inbox.Deferred[i].ConversationID, &inbox.Deferred[i].EventID)
	}
	for i := range inbox.Whispers {
		local(&inbox.Whispers[i].ConversationID)
	}
	return inbox, wrap("read inbox", err)
}

// attachRuns puts its distillation's record in each receipt, so that the laptop can show the cost.
func (l *Ledger) attachRuns(ctx context.Context, directives []*domain.Directive) error {
	if len(directives) == 0 {
		return nil
	}
	ids := make([]string, len(directives))
	for i, d := range directives {
		ids[i] = d.Receipt.RunID
	}
	var rows []runRow
	err := l.db.NewSelect().Model(&rows).Where("id IN (?)", bun.List(ids)).Scan(ctx)
	for _, d := range directives {
		if i := slices.IndexFunc(rows, func(row runRow) bool { return row.ID == d.Receipt.RunID }); i >= 0 {
			d.Receipt.Run = new(rows[i].run())
		}
	}
	return err
}
