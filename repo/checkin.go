package repo

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// CheckIn is a domain.CheckIn with the notes that it answers.
type CheckIn struct {
	domain.CheckIn
	notes []note
}

// NextCheckIn gathers what the laptop has to say of its user.
func (l *Ledger) NextCheckIn(ctx context.Context) (in CheckIn, err error) {
	var bodies []string
	var latest []time.Time
	err = errors.Join(
		l.db.NewSelect().Model(&in.notes).Where("project_id = ''").Scan(ctx),
		l.db.NewRaw("SELECT body FROM outbox JOIN directives ON id = subject WHERE project_id = '' AND home = ?", teamHome).Scan(ctx, &bodies),
		l.db.NewRaw("SELECT reports_until FROM shares ORDER BY reports_until DESC LIMIT 1").Scan(ctx, &latest),
	)
	in.Directives = make([]domain.Directive, len(bodies))
	for i, body := range bodies {
		err = errors.Join(err, json.Unmarshal([]byte(body), &in.Directives[i]))
	}
	if len(latest) > 0 {
		in.ReportsSince = latest[0]
	}
	in.Wake = slices.ContainsFunc(in.notes, func(n note) bool { return n.Kind == noteWake })
	return in, wrap("gather changes", err)
}

// CopyInbox takes in the answer to a check-in. Words whose source the laptop has forgotten stay out.
func (l *Ledger) CopyInbox(ctx context.Context, in CheckIn, inbox domain.Inbox) error {
	return l.write(ctx, "copy the pool's results", func(ctx context.Context, tx bun.Tx) error {
		shared, err := sharedProjects(ctx, tx)
		if err := errors.Join(err, discard(ctx, tx, in.notes)); err != nil || len(shared) == 0 {
			return err
		}
		if !inbox.Awaits(domain.JobObserve) {
			if err := l.settleUploads(ctx, tx); err != nil {
				return err
			}
		}
		if err := copyReports(ctx, tx, inbox); err != nil {
			return err
		}
		for _, intent := range inbox.Deferred {
			var said string // forgetting may have cut the event and left it
			err := tx.NewRaw("SELECT COALESCE(MAX(text), '') FROM events WHERE conversation_id = ? AND id = ?", intent.ConversationID, intent.EventID).Scan(ctx, &said)
			if intent.PersonID = domain.Self; said != "" && strings.Contains(said, intent.Text) {
				err = insertNew(ctx, tx, []domain.Intent{intent})
			}
			if err != nil {
				return err
			}
		}
		if err := insertNew(ctx, tx, inbox.Whispers); err != nil {
			return err
		}
		if err := checkSent(ctx, tx, "project_id = ''"); errors.Is(err, ErrUnsent) {
			return nil // the next check-in is due already
		} else if err != nil {
			return err
		}
		return copyDirectives(ctx, tx, inbox.Directives)
	})
}

// copyReports keeps those of a page, oldest first, whose turns are here. The rest, such as another laptop's, are passed for good.
func copyReports(ctx context.Context, tx bun.Tx, inbox domain.Inbox) error {
	reports, full := inbox.Reports, len(inbox.Reports) >= pageRows
	for _, report := range reports {
		kept, err := tx.NewSelect().Table("turns").Where("id = ? AND NOT erased", report.TurnID).Exists(ctx)
		if kept {
			err = putReport(ctx, tx, reportRow{Report: report, PersonID: domain.Self, Distilled: true})
		}
		if err != nil {
			return err
		}
	}
	// A report bears the time of its trigger, so one that is still to come may be hours older than these.
	if len(reports) == 0 || !full && inbox.Awaits(domain.JobAnalyze, domain.JobLearn) {
		return nil
	}
	moved, err := changed(tx.NewRaw("UPDATE shares SET reports_until = ?0 WHERE reports_until < ?0", reports[len(reports)-1].At).Exec(ctx))
	if err != nil || !moved || !full {
		return err
	}
	return syncDue(ctx, tx)
}

// copyDirectives replaces the laptop's copy of the pool's directives. One that the laptop governs stays its own.
func copyDirectives(ctx context.Context, tx bun.Tx, pooled []*domain.Directive) error {
	var rows []directiveRow
	if err := tx.NewSelect().Model(&rows).Scan(ctx); err != nil {
		return err
	}
	pooled = slices.DeleteFunc(slices.Clone(pooled), func(d *domain.Directive) bool {
		return slices.ContainsFunc(rows, func(row directiveRow) bool { return row.ID == d.ID && row.Home != teamHome })
	})
	copies := slices.DeleteFunc(rows, func(row directiveRow) bool { return row.Home != teamHome })
	return saveDirectives(ctx, tx, domain.Self, teamHome, pooled, copies)
}

// changeCopies applies the user's change to their copy of the pool's directives, and notes it for the pool.
func (l *Ledger) changeCopies(ctx context.Context, tx bun.Tx, change PlaybookChange) (*domain.Playbook, error) {
	book, rows, err := readPlaybook(ctx, tx, change.PersonID, change.Rules, true)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row directiveRow) bool { return row.Home != teamHome })
	book.Directives = book.Directives[len(book.Directives)-len(rows):]
	if err := change.Apply(book, l.now()); err != nil {
		return nil, err
	}
	shared, err := sharedProjects(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, d := range book.Directives {
		before := rows[slices.IndexFunc(rows, func(row directiveRow) bool { return row.ID == d.ID })]
		if to := domain.ParseWorkspaceKey(d.WorkspaceID).ProjectID; d.WorkspaceID != before.WorkspaceID && to != "" && !slices.Contains(shared, to) {
			return nil, domain.Refuse("%s is kept by the team's pool, which must not hear of a project that is not shared; add its words there instead", d.ID)
		}
		if body, _ := json.Marshal(d); string(body) != before.Body {
			if err := leaveNote(ctx, tx, noteDirective, d.ID, ""); err != nil {
				return nil, err
			}
		}
	}
	return book, saveDirectives(ctx, tx, change.PersonID, teamHome, book.Directives, rows)
}
