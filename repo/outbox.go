package repo

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"

	"github.com/tacit-memory/tacit/domain"
)

// The outbox is the one seam between a laptop and its team. Whatever changes a shared project
// leaves a note in the same transaction, so no command, page or tool has to know of teams.

type noteKind string

const (
	noteCard                  noteKind = "card"
	noteRevival               noteKind = "revival"
	noteReview                noteKind = "review"
	noteTalk                  noteKind = "talk"
	noteFeedback              noteKind = "feedback"
	noteForgottenCard         noteKind = "forgotten_card"
	noteForgottenConversation noteKind = "forgotten_conversation"
	noteWithdrawal            noteKind = "withdrawal"
	// These two are about the user, and have no project.
	noteDirective noteKind = "directive"
	noteWake      noteKind = "wake"
)

type note struct {
	bun.BaseModel      `bun:"table:outbox,alias:note"`
	Kind               noteKind
	Subject, ProjectID string
	Stamp              int64
}

// sharedProjects returns the ids of the projects whose home is a team. Only a laptop's ledger has any.
func sharedProjects(ctx context.Context, db bun.IDB) (ids []string, err error) {
	if db.Dialect().Name() == dialect.SQLite {
		err = db.NewRaw("SELECT project_id FROM shares").Scan(ctx, &ids)
	}
	return ids, err
}

// leave puts in the outbox those of notes that concern the team, and reports whether any did.
func leave(ctx context.Context, tx bun.Tx, notes ...note) (bool, error) {
	shared, err := sharedProjects(ctx, tx)
	if err != nil || len(shared) == 0 {
		return false, err
	}
	notes = slices.DeleteFunc(notes, func(n note) bool {
		return n.Kind != noteDirective && n.Kind != noteWake && !slices.Contains(shared, n.ProjectID)
	})
	if len(notes) == 0 {
		return false, nil
	}
	for page := range slices.Chunk(notes, pageRows) {
		for i := range page {
			page[i].Stamp = rand.Int64()
		}
		if err := exec(tx.NewInsert().Model(&page).On("CONFLICT (project_id, kind, subject) DO UPDATE").Exec(ctx)); err != nil {
			return false, err
		}
	}
	return true, syncDue(ctx, tx)
}

func leaveNote(ctx context.Context, tx bun.Tx, kind noteKind, subject, projectID string) error {
	_, err := leave(ctx, tx, note{Kind: kind, Subject: subject, ProjectID: projectID})
	return err
}

func noteCards(ctx context.Context, tx bun.Tx, kind noteKind, cards []domain.Card) error {
	notes := make([]note, len(cards))
	for i, card := range cards {
		notes[i] = note{Kind: kind, Subject: card.ID, ProjectID: card.ProjectID}
	}
	_, err := leave(ctx, tx, notes...)
	return err
}

// noteRevivals notes the forgotten cards that have just been stored again.
func noteRevivals(ctx context.Context, tx bun.Tx) error {
	var cards []domain.Card
	err := tx.NewSelect().Model(&cards).Column("id", "project_id").Where("id IN (SELECT id FROM tombstones)").Scan(ctx)
	if err != nil {
		return err
	}
	return noteCards(ctx, tx, noteRevival, cards)
}

// noteReviewed tells the other copies of a review's project: the team's by a note, a laptop's through the feed.
func noteReviewed(ctx context.Context, tx bun.Tx, review domain.Review) error {
	seq, err := tick(ctx, tx, 1)
	if err != nil {
		return err
	}
	return errors.Join(
		exec(tx.NewUpdate().Table("cards").Set("seq = ?", seq).Where("id = ?", review.Cards[0]).Exec(ctx)),
		leaveNote(ctx, tx, noteReview, review.ID, review.ProjectID),
	)
}

// noteTurn notes the conversation of a turn that the user has marked.
func noteTurn(ctx context.Context, tx bun.Tx, turnID string) error {
	var c domain.Conversation
	if err := tx.NewSelect().Model(&c).Where("id = (SELECT conversation_id FROM turns WHERE id = ?)", turnID).Scan(ctx); err != nil {
		return err
	}
	return leaveNote(ctx, tx, noteTalk, c.ID, c.ProjectID)
}

// sharedConversation reports whether the team's pool does a conversation's model work.
func sharedConversation(ctx context.Context, tx bun.Tx, id string) (bool, error) {
	return tx.NewSelect().Table("shares").Where("project_id = (SELECT project_id FROM conversations WHERE id = ?)", id).Exists(ctx)
}

// SharedTurns returns the project of each of the turns that is in a shared one.
func (l *Ledger) SharedTurns(ctx context.Context, turnIDs []string) (map[string]string, error) {
	var rows []struct{ ID, ProjectID string }
	err := l.db.NewRaw(`SELECT t.id, project_id FROM turns AS t JOIN conversations AS c ON c.id = t.conversation_id
		JOIN shares USING (project_id) WHERE t.id IN (?)`, bun.List(turnIDs)).Scan(ctx, &rows)
	projects := map[string]string{}
	for _, row := range rows {
		projects[row.ID] = row.ProjectID
	}
	return projects, wrap("find shared turns", err)
}

// syncDue makes an exchange with the team due now, even if the last one was held.
func syncDue(ctx context.Context, tx bun.Tx) error {
	job := domain.NewJob(domain.JobSync, domain.Self, domain.Self, domain.QueueQuick)
	job.DueAt, job.Ticket = time.Unix(0, 0), rand.Int64()
	return exec(tx.NewInsert().Model(&job).On("CONFLICT (kind, subject) DO UPDATE").Set("again = TRUE, due_at = EXCLUDED.due_at").Exec(ctx))
}

// SyncDue makes an exchange with the team due now.
func (l *Ledger) SyncDue(ctx context.Context) error {
	return l.write(ctx, "make an exchange due", syncDue)
}

// discard takes sent notes out of the outbox, unless they have been left again since.
func discard(ctx context.Context, tx bun.Tx, notes []note) error {
	for page := range slices.Chunk(notes, pageRows) {
		subjects, stamps := make([]string, len(page)), make([]int64, len(page))
		for i, n := range page {
			subjects[i], stamps[i] = n.Subject, n.Stamp
		}
		err := exec(tx.NewDelete().Table("outbox").
			Where("project_id = ? AND subject IN (?) AND stamp IN (?)", page[0].ProjectID, bun.List(subjects), bun.List(stamps)).Exec(ctx))
		if err != nil {
			return err
		}
	}
	return nil
}
