package repo_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func TestRewrite_ThatWaitsInOneProjectCostsTheTurnsOfAnotherNothing(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		ctx, transcript, turns := t.Context(), domain.Transcript{ID: "f"}, 0
		require.NoError(t, l.NoteTranscripts(ctx, transcript))
		turnIn := func(projectID string) {
			turns++
			require.NoError(t, l.CaptureChunk(ctx, transcript, domain.Chunk{}, repo.Capture{
				Conversation: domain.Conversation{ID: projectID, PersonID: domain.Self, Workspace: domain.Workspace{ProjectID: projectID}},
				Digests:      []domain.Digest{{ID: fmt.Sprint("t", turns), Ended: domain.EndedCompleted, StartedAt: march(1).Add(time.Duration(turns) * time.Hour)}},
			}))
			_, err := l.ExamineTurns(ctx, domain.Self, repo.Examination{})
			require.NoError(t, err)
		}
		turnIn(shop.ProjectID)
		require.NoError(t, l.SaveRewrite(ctx, shop, domain.Rewrite{ID: "w"}))
		_, err := l.ApplyRewrite(ctx, shop, "w")
		require.NoError(t, err)

		searches := l.CountStatements("(t.started_at, t.number) >")
		turnIn("elsewhere")
		require.Zero(t, *searches)
		turnIn(shop.ProjectID)
		rewrites, err := l.Rewrites(ctx, domain.Self, 1)
		require.NoError(t, err)
		require.NotNil(t, rewrites[0].Verified)
		require.Equal(t, 1, *searches)
	})
}
