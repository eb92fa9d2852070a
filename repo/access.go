package repo

import (
	"context"
	"errors"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type membership struct {
	PersonID, ProjectID string
	Barred              bool
}

type restriction struct{ ProjectID string }

// JoinProject gives a project to the team or joins it there. It fails with domain.ErrNotInProject
// for a member who is barred, or who has not been admitted to a restricted project.
func (l *Ledger) JoinProject(ctx context.Context, personID string, project domain.Project) error {
	return l.changeRights(ctx, "join project", personID, func(ctx context.Context, tx bun.Tx) error {
		var refused bool
		err := tx.NewRaw(`SELECT COALESCE((SELECT barred FROM memberships WHERE person_id = ?0 AND project_id = ?1),
			EXISTS (SELECT 1 FROM restrictions WHERE project_id = ?1))`, personID, project.ID).Scan(ctx, &refused)
		if err != nil {
			return err
		} else if refused {
			return domain.ErrNotInProject
		}
		return admit(ctx, tx, personID, project)
	})
}

// Admit puts a member in a project, even if they were barred from it or it is restricted.
func (l *Ledger) Admit(ctx context.Context, personID string, project domain.Project) error {
	return l.changeRights(ctx, "admit member", personID, func(ctx context.Context, tx bun.Tx) error { return admit(ctx, tx, personID, project) })
}

func admit(ctx context.Context, tx bun.Tx, personID string, project domain.Project) error {
	return errors.Join(
		insertNew(ctx, tx, []domain.Project{project}),
		exec(tx.NewInsert().Model(&membership{PersonID: personID, ProjectID: project.ID}).On("CONFLICT (person_id, project_id) DO UPDATE").Exec(ctx)),
	)
}

// Restrict closes a project to all but its present members and those who are admitted, or opens it again.
func (l *Ledger) Restrict(ctx context.Context, project domain.Project, restricted bool) error {
	return l.write(ctx, "restrict project", func(ctx context.Context, tx bun.Tx) error {
		if !restricted {
			return execAll(ctx, tx, project.ID, "DELETE FROM restrictions WHERE project_id = ?0")
		}
		return errors.Join(lockCards(ctx, tx), insertNew(ctx, tx, []domain.Project{project}), insertNew(ctx, tx, []restriction{{project.ID}}))
	})
}

// LeaveProject takes a member out of a project and erases what was theirs alone there. With bar, they cannot join again.
func (l *Ledger) LeaveProject(ctx context.Context, scope domain.Scope, bar bool) error {
	return l.changeRights(ctx, "leave project", scope.PersonID, func(ctx context.Context, tx bun.Tx) error {
		if err := leaveProject(ctx, tx, scope); err != nil || !bar {
			return err
		}
		return insertNew(ctx, tx, []membership{{PersonID: scope.PersonID, ProjectID: scope.ProjectID, Barred: true}})
	})
}

func leaveProject(ctx context.Context, tx bun.Tx, scope domain.Scope) error {
	err := exec(tx.NewDelete().Table("memberships").Where("person_id = ? AND project_id = ?", scope.PersonID, scope.ProjectID).Exec(ctx))
	return errors.Join(err, erasePrivate(ctx, tx, scope))
}

// erasePrivate erases what only the member could see of a project, and their directives once they are in none.
// Their personal cards leave no tombstones, since their laptop keeps them and may bring them again.
func erasePrivate(ctx context.Context, tx bun.Tx, scope domain.Scope) error {
	conversations := conversationsIn(tx, scope)
	turns := tx.NewSelect().Table("turns").Column("id").Where("conversation_id IN (?)", conversations)
	cards := tx.NewSelect().Table("cards").Column("id").Where("person_id = ? AND project_id = ? AND "+personal, scope.PersonID, scope.ProjectID)
	const inNoProject = "person_id = ?0 AND NOT EXISTS (SELECT 1 FROM memberships WHERE person_id = ?0 AND NOT barred)"
	return errors.Join(
		execAll(ctx, tx, cards, "DELETE FROM citations WHERE card_id IN (?0)", "DELETE FROM links WHERE card_id IN (?0) OR other_id IN (?0)", "DELETE FROM cards WHERE id IN (?0)"),
		eraseTurns(ctx, tx, turns),
		execAll(ctx, tx, turns, "DELETE FROM jobs WHERE subject IN (?0)"),
		execAll(ctx, tx, conversations, "DELETE FROM jobs WHERE subject IN (?0)", "DELETE FROM intents WHERE conversation_id IN (?0)",
			"DELETE FROM events WHERE conversation_id IN (?0) AND "+uncited, "UPDATE conversations SET observed = records WHERE id IN (?0)"),
		exec(tx.NewUpdate().Table("reviews").Set("reason = ''").Where("person_id = ? AND project_id = ?", scope.PersonID, scope.ProjectID).Exec(ctx)),
		exec(tx.NewDelete().Table("rewrites").Where("person_id = ? AND pooled_in = ?", scope.PersonID, scope.ProjectID).Exec(ctx)),
		execAll(ctx, tx, scope.PersonID, "DELETE FROM directives WHERE "+inNoProject, "DELETE FROM style_rules WHERE "+inNoProject, "DELETE FROM jobs WHERE "+inNoProject),
	)
}

func conversationsIn(db bun.IDB, scope domain.Scope) *bun.SelectQuery {
	return db.NewSelect().Table("conversations").Column("id").Where("person_id = ? AND project_id = ?", scope.PersonID, scope.ProjectID)
}
