package repo

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// givenTurns selects the turns that count toward what their conversation was given, as g.
// Trials and proofs are counted afresh from these each time, so no turn can count twice.
func givenTurns(db bun.IDB) *bun.SelectQuery {
	return db.NewSelect().TableExpr("given AS g").
		Join("JOIN turns AS t ON t.conversation_id = g.conversation_id AND t.number > g.after_turn").Join(joinMarks).
		Where("t.live AND NOT t.headless AND (g.until_turn IS NULL OR t.number <= g.until_turn) AND " + isFinished)
}

func grade(ctx context.Context, tx bun.Tx, book *domain.Playbook, now time.Time) error {
	for _, d := range book.Directives {
		if err := gradeTrial(ctx, tx, book, d, now); err != nil {
			return err
		}
		if d.State == domain.DirectiveActive && d.Proof.Running() {
			samples, err := proofSamples(ctx, tx, d.Proof.ID)
			if err != nil {
				return err
			}
			d.Prove(samples, book.Rules.Proof, now)
		}
	}
	for lane, proof := range book.Lanes {
		if proof.Running() {
			samples, err := proofSamples(ctx, tx, proof.ID)
			if err != nil {
				return err
			}
			proof.Judge(samples, book.Rules.Proof, now)
			book.Lanes[lane] = proof
		}
	}
	return nil
}

func gradeTrial(ctx context.Context, tx bun.Tx, book *domain.Playbook, d *domain.Directive, now time.Time) error {
	if !d.OnTrial() {
		return nil
	}
	scores, err := scanScores(ctx, givenTurns(tx).Where("g.trial_id = ?", d.Trial.ID).
		OrderExpr(newestTurnLast+", t.id").Limit(int64(book.Rules.Trial.Turns)))
	if err == nil {
		d.Grade(scores, book.Rules.Trial, now)
	}
	return err
}

// ProofSamples returns the conversations of a proof, oldest first.
func (l *Ledger) ProofSamples(ctx context.Context, proofID string) ([]domain.Sample, error) {
	samples, err := proofSamples(ctx, l.db, proofID)
	return samples, wrap("read proof", err)
}

func proofSamples(ctx context.Context, db bun.IDB, proofID string) (samples []domain.Sample, err error) {
	err = givenTurns(db).ColumnExpr("g.held_out, COUNT(*) AS turns, COUNT(*) FILTER (WHERE "+isCorrected+") AS corrected").
		Where("g.proof_id = ?", proofID).GroupExpr("g.unit, g.held_out").OrderExpr("MIN(g.at), g.unit").Scan(ctx, &samples)
	return samples, err
}

// closeProofTurns stops counting the conversations that are open when a directive is switched
// off: those that went without it too, so that the lot never decides how long one counts.
func closeProofTurns(ctx context.Context, tx bun.Tx, proofID string) error {
	return exec(tx.NewRaw(`UPDATE given SET until_turn = COALESCE((SELECT turns FROM conversations WHERE id = given.conversation_id), 0)
		WHERE proof_id = ? AND until_turn IS NULL`, proofID).Exec(ctx))
}

func fillSlots(ctx context.Context, tx bun.Tx, book *domain.Playbook, now time.Time) error {
	for _, d := range book.NextTrials() {
		scores, err := baseline(ctx, tx, book.PersonID, d.WorkspaceID, book.Rules.Trial.BaselineTurns)
		if err != nil {
			return err
		}
		d.BeginTrial(scores, now)
	}
	book.BeginProofs(now)
	return nil
}

// baseline returns a person's latest turns: a workspace's own, if it has enough.
func baseline(ctx context.Context, tx bun.Tx, personID, workspaceID string, turns int) ([]domain.Score, error) {
	latest := func() *bun.SelectQuery {
		return countedTurns(tx).Where("t.person_id = ?", personID).OrderExpr(newestTurn).Limit(int64(turns))
	}
	if w := domain.ParseWorkspaceKey(workspaceID); workspaceID != "" {
		own, err := scanScores(ctx, latest().
			Where("t.conversation_id IN (SELECT id FROM conversations WHERE project_id = ? AND path = ?)", w.ProjectID, w.Path))
		if err != nil || len(own) == turns {
			return own, err
		}
	}
	return scanScores(ctx, latest())
}
