package repo

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// ErrUnsent means that the laptop has changes of its own, which go to the team before it takes any.
// That order alone makes every copy end as the server's.
var ErrUnsent = errors.New("local changes are still to be sent")

func checkSent(ctx context.Context, tx bun.Tx, where string, args ...any) error {
	unsent, err := tx.NewSelect().Table("outbox").Where("kind NOT IN (?, ?)", noteTalk, noteWake).Where(where, args...).Exists(ctx)
	if err == nil && unsent {
		return ErrUnsent
	}
	return err
}

// CopyFeed brings the laptop's copy of a shared project up to a page of the team's feed.
func (l *Ledger) CopyFeed(ctx context.Context, projectID string, feed domain.Feed) error {
	var erased bool
	err := l.write(ctx, "copy the team's changes", func(ctx context.Context, tx bun.Tx) error {
		shared, err := changed(tx.NewUpdate().Table("shares").Set("seq = ?", feed.Seq).Where("project_id = ?", projectID).Exec(ctx))
		if err != nil || !shared {
			return err
		}
		if err := checkSent(ctx, tx, "project_id = ?", projectID); err != nil {
			return err
		}
		forgot, err := copyForgetting(ctx, tx, projectID, feed.Forgotten)
		if err != nil {
			return err
		}
		trimmed, err := copyCards(ctx, tx, projectID, feed.Cards)
		if erased = forgot || trimmed; err != nil {
			return err
		}
		if !feed.More {
			if err := copyReviews(ctx, tx, projectID, feed.Reviews); err != nil {
				return err
			}
		}
		// The notes that copying has left would only tell the team what it just said.
		return exec(tx.NewDelete().Table("outbox").Where("project_id = ? AND kind <> ?", projectID, noteTalk).Exec(ctx))
	})
	if err != nil || !erased {
		return err
	}
	return l.Shred(ctx)
}

// copyForgetting reports whether the laptop had any of the cards.
func copyForgetting(ctx context.Context, tx bun.Tx, projectID string, ids []string) (bool, error) {
	held, err := cardsByID(ctx, tx, ids)
	if err != nil {
		return false, err
	}
	// A tombstone for the others too makes it a revival if the user imports one.
	var strangers []domain.Card
	for _, id := range ids {
		if !slices.ContainsFunc(held, func(c domain.Card) bool { return c.ID == id }) {
			strangers = append(strangers, domain.Card{ID: id, ProjectID: projectID})
		}
	}
	held = slices.DeleteFunc(held, func(c domain.Card) bool { return c.ProjectID != projectID })
	if _, err := forgetVersions(ctx, tx, held); err != nil {
		return false, err
	}
	return len(held) > 0, deleteCards(ctx, tx, strangers)
}

// copyCards reports whether a card has lost words.
func copyCards(ctx context.Context, tx bun.Tx, projectID string, shared []domain.SharedCard) (trimmed bool, err error) {
	if len(shared) == 0 {
		return false, nil
	}
	cards := make([]domain.Card, len(shared))
	var links []domain.Link
	for i, s := range shared {
		if s.PersonID, s.ProjectID = domain.Self, projectID; s.ByTeammate {
			s.PersonID = domain.Teammate
		}
		cards[i] = s.Card
		if err := cards[i].Validate(); err != nil {
			return false, err
		}
		links = append(links, domain.BothWays(s.ID, s.Links)...)
	}
	ids := domain.CardIDs(cards)
	held, err := cardsByID(ctx, tx, ids)
	if err != nil {
		return false, err
	}
	for _, old := range held {
		card := &cards[slices.Index(ids, old.ID)]
		if old.ProjectID != projectID {
			if err := moveAside(ctx, tx, old); err != nil {
				return false, err
			}
			continue
		}
		card.Global = card.Global || old.Global && card.Bucket.Personal() // the team is not told when a typed card becomes global
		trimmed = trimmed || slices.ContainsFunc(old.Quotes, func(q domain.Quote) bool {
			return !slices.ContainsFunc(card.Quotes, func(kept domain.Quote) bool { return kept.Text == q.Text })
		})
	}
	err = execAll(ctx, tx, bun.List(ids), "DELETE FROM tombstones WHERE id IN (?0)", "DELETE FROM citations WHERE card_id IN (?0)")
	return trimmed, errors.Join(err, saveCards(ctx, tx, cards...), insertNew(ctx, tx, links))
}

// moveAside gives a new id to another project's card, which was imported under one that the team uses.
func moveAside(ctx context.Context, tx bun.Tx, card domain.Card) error {
	from := card.ID
	card.ID = domain.NewID("c", card.ProjectID, from)
	for _, statement := range []string{
		"UPDATE cards SET supersedes = ?0 WHERE supersedes = ?1 AND project_id = ?2",
		"UPDATE cards SET superseded_by = ?0 WHERE superseded_by = ?1 AND project_id = ?2",
		"UPDATE links SET card_id = ?0 WHERE card_id = ?1",
		"UPDATE links SET other_id = ?0 WHERE other_id = ?1",
	} {
		if err := exec(tx.NewRaw(statement, card.ID, from, card.ProjectID).Exec(ctx)); err != nil {
			return err
		}
	}
	return saveCards(ctx, tx, card)
}

func copyReviews(ctx context.Context, tx bun.Tx, projectID string, pending []domain.Review) error {
	if err := exec(tx.NewDelete().Table("reviews").Where("project_id = ? AND state = ?", projectID, domain.ReviewPending).Exec(ctx)); err != nil || len(pending) == 0 {
		return err
	}
	for i := range pending {
		pending[i].PersonID, pending[i].ProjectID = domain.Self, projectID
	}
	return exec(tx.NewInsert().Model(&pending).On("CONFLICT (id) DO UPDATE").Exec(ctx))
}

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
		l.db.NewRaw(`SELECT at FROM reports JOIN conversations AS c ON c.id = conversation_id JOIN shares USING (project_id)
			WHERE reports.person_id = ? AND run_id NOT IN (SELECT id FROM runs) ORDER BY at DESC LIMIT 1`, domain.Self).Scan(ctx, &latest),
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
		for _, report := range inbox.Reports {
			kept, err := tx.NewSelect().Table("turns").Where("id = ? AND NOT erased", report.TurnID).Exists(ctx)
			if kept {
				err = putReport(ctx, tx, reportRow{Report: report, PersonID: domain.Self, Distilled: true})
			}
			if err != nil {
				return err
			}
		}
		for _, intent := range inbox.Deferred {
			kept, err := tx.NewSelect().Table("events").Where("conversation_id = ? AND id = ?", intent.ConversationID, intent.EventID).Exists(ctx)
			if intent.PersonID = domain.Self; kept {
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
		return copyDirectives(ctx, tx, domain.Self, teamHome, inbox.Directives)
	})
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
