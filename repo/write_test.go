package repo_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo/repotest"
)

// The trigger does what a full or failing disk does: it has SQLite roll back by itself.
func TestWrite_NothingRunsAfterSQLiteHasRolledBack(t *testing.T) {
	l := repotest.SQLite(t)
	mustFile(t, l, decisionSaid("a", "Use pnpm", 1), domain.Accepted)
	conversation := domain.Conversation{ID: "s_a", PersonID: domain.Self, Workspace: domain.Workspace{ProjectID: shop.ProjectID}}
	require.NoError(t, l.TouchConversation(t.Context(), conversation))
	require.NoError(t, l.MakeDue(t.Context(), observeJob(conversation.ID)))
	before, err := l.Backlog(t.Context())
	require.NoError(t, err)
	require.NoError(t, l.MigrateFurther(t.Context(), "CREATE TRIGGER no_room BEFORE INSERT ON outbox BEGIN SELECT RAISE(ROLLBACK, 'disk is full'); END"))

	require.ErrorContains(t, l.Share(t.Context(), domain.Project{ID: shop.ProjectID}, shop.ProjectID), "disk is full")

	after, err := l.Backlog(t.Context())
	require.NoError(t, err)
	require.Equal(t, before, after, "the project is not shared, so its work must stay here")
}
