package repo

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// teamHome is the home of the directives that a laptop has copied from its team's pool.
const teamHome = "team"

// Shares returns the projects whose home is the team.
func (l *Ledger) Shares(ctx context.Context) (shares []domain.Share, err error) {
	err = l.db.NewSelect().Model(&shares).Order("project_id").Scan(ctx)
	return shares, wrap("list shared projects", err)
}

// IsShared reports whether a project's home is the team.
func (l *Ledger) IsShared(ctx context.Context, projectID string) (bool, error) {
	shared, err := sharedProjects(ctx, l.db)
	return slices.Contains(shared, projectID), wrap("list shared projects", err)
}

// Holdings counts what sharing a project would send at once.
type Holdings struct {
	// Cards reach the project's members, and PersonalCards only the server.
	Cards         int `json:"cards"`
	PersonalCards int `json:"personal_cards"`
	// Conversations are those that no model has read to their end.
	Conversations int `json:"conversations"`
}

// Holdings counts what sharing a project would send at once.
func (l *Ledger) Holdings(ctx context.Context, projectID string) (h Holdings, err error) {
	err = l.db.NewRaw(`SELECT COUNT(*) FILTER (WHERE NOT `+personal+`) AS cards, COUNT(*) FILTER (WHERE `+personal+`) AS personal_cards,
			(SELECT COUNT(*) FROM conversations WHERE project_id = ?0 AND observed < records) AS conversations
		FROM cards WHERE project_id = ?0 AND NOT (global AND origin <> ?1)`, projectID, domain.ByObserver).Scan(ctx, &h)
	return h, wrap("count the project", err)
}

// Share makes the team a project's home, under the id that the team knows it by.
func (l *Ledger) Share(ctx context.Context, project domain.Project, teamID string) error {
	if from := project.ID; from != teamID {
		project.ID = teamID
		err := l.write(ctx, "rename project", func(ctx context.Context, tx bun.Tx) error {
			return insertNew(ctx, tx, []domain.Project{project})
		})
		if err != nil {
			return err
		}
		if err := l.MergeProjects(ctx, from, teamID); err != nil {
			return err
		}
	}
	return l.write(ctx, "share project", func(ctx context.Context, tx bun.Tx) error {
		fresh, err := changed(tx.NewInsert().Model(&domain.Share{ProjectID: teamID}).On("CONFLICT DO NOTHING").Exec(ctx))
		if err != nil || !fresh {
			return err
		}
		var cards []domain.Card
		if err := tx.NewSelect().Model(&cards).Column("id", "project_id").Where("project_id = ?", teamID).Scan(ctx); err != nil {
			return err
		}
		return errors.Join(noteCards(ctx, tx, noteCard, cards), handOver(ctx, tx, teamID, teamID), syncDue(ctx, tx))
	})
}

// handOver gives the pool of a shared project the unfinished work of project from.
// What the laptop's own model has already read is never sent.
func handOver(ctx context.Context, tx bun.Tx, from, shared string) error {
	var notes []note
	err := tx.NewRaw(`SELECT ?0 AS kind, id AS subject, ?1 AS project_id FROM conversations WHERE project_id = ?2 AND observed < records
		UNION ALL SELECT ?3, id, ?1 FROM reviews WHERE project_id = ?2 AND state = ?4`,
		noteTalk, shared, from, noteReview, domain.ReviewPending).Scan(ctx, &notes)
	if err != nil {
		return err
	}
	if _, err := leave(ctx, tx, notes...); err != nil {
		return err
	}
	return execAll(ctx, tx, from,
		`INSERT OR REPLACE INTO uploads SELECT id, 0, COALESCE((SELECT MIN(t.number) - 1 FROM events AS e JOIN turns AS t ON t.id = e.turn_id
			WHERE e.conversation_id = c.id AND e.record > c.observed), turns) FROM conversations AS c WHERE project_id = ?0`,
		`DELETE FROM jobs WHERE subject IN (SELECT id FROM conversations WHERE project_id = ?0) OR subject IN (
			SELECT t.id FROM conversations AS c JOIN uploads AS u ON u.conversation_id = c.id
			JOIN turns AS t ON t.conversation_id = c.id AND t.number > u.turns WHERE c.project_id = ?0)`,
	)
}

// mergeShares prepares the merging of one project into another.
func mergeShares(ctx context.Context, tx bun.Tx, from, into string) error {
	shared, err := sharedProjects(ctx, tx)
	for _, id := range shared {
		if id == from {
			return errors.New("a shared project cannot be merged away; merge the other one into it")
		}
		if id == into {
			err = errors.Join(err, handOver(ctx, tx, from, into))
		}
	}
	return err
}

// Unshare makes the laptop a project's home again. The user's own words stay, and every byte of their teammates' goes.
func (l *Ledger) Unshare(ctx context.Context, projectID string) error {
	if err := l.write(ctx, "unshare project", func(ctx context.Context, tx bun.Tx) error { return l.unshare(ctx, tx, projectID) }); err != nil {
		return err
	}
	return l.Shred(ctx)
}

func (l *Ledger) unshare(ctx context.Context, tx bun.Tx, projectID string) error {
	err := execAll(ctx, tx, projectID,
		"DELETE FROM shares WHERE project_id = ?0",
		"DELETE FROM outbox WHERE project_id = ?0 OR NOT EXISTS (SELECT 1 FROM shares)",
		"DELETE FROM sent_forgettings WHERE project_id = ?0",
		"DELETE FROM uploads WHERE conversation_id IN (SELECT id FROM conversations WHERE project_id = ?0)",
	)
	if err := errors.Join(err, l.reclaimUploads(ctx, tx, projectID)); err != nil {
		return err
	}
	var unread []domain.Conversation
	if err := tx.NewSelect().Model(&unread).Where("project_id = ? AND observed < records", projectID).Scan(ctx); err != nil {
		return err
	}
	for _, c := range unread {
		if err := l.makeDue(ctx, tx, domain.NewJob(domain.JobObserve, c.ID, c.PersonID, c.Queue())); err != nil {
			return err
		}
	}
	return errors.Join(dropTeammates(ctx, tx, projectID), l.keepDirectives(ctx, tx))
}

func dropTeammates(ctx context.Context, tx bun.Tx, projectID string) error {
	var cards, kept, gone []domain.Card
	if err := tx.NewSelect().Model(&cards).Where("project_id = ?", projectID).Order("seq").Scan(ctx); err != nil {
		return err
	}
	for _, card := range cards {
		switch own := card.Own(); {
		case len(own.Quotes) == 0:
			gone = append(gone, card)
		case len(own.Quotes) < len(card.Quotes) || card.PersonID != domain.Self:
			own.PersonID, own.Reinforced = domain.Self, min(own.Reinforced, len(own.Quotes)-1)
			kept = append(kept, own)
		}
	}
	return errors.Join(saveCards(ctx, tx, kept...), deleteCards(ctx, tx, gone))
}

// keepDirectives makes the pool's directives the laptop's own once nothing is shared any more.
func (l *Ledger) keepDirectives(ctx context.Context, tx bun.Tx) error {
	adopted, err := changed(tx.NewUpdate().Table("directives").Set("home = ''").
		Where("home = ? AND NOT EXISTS (SELECT 1 FROM shares)", teamHome).Exec(ctx))
	if err != nil || !adopted {
		return err
	}
	_, err = l.changePlaybook(ctx, tx, PlaybookChange{PersonID: domain.Self, KeepSlots: true, Apply: func(book *domain.Playbook, _ time.Time) error {
		book.PauseRivals()
		return nil
	}})
	return err
}
