package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
)

const (
	runTests  = "Run the tests before you say that a change works."
	smallDiff = "Touch only what the task needs."
)

func queued(id, text, workspaceID string) *domain.Directive {
	return &domain.Directive{ID: id, Text: text, WorkspaceID: workspaceID, State: domain.DirectiveQueued}
}

func (l *laptop) statuses() (statuses []string) {
	directives, err := l.steering().Directives(l.t.Context(), domain.Self)
	require.NoError(l.t, err)
	for _, d := range directives {
		statuses = append(statuses, d.Status)
	}
	return statuses
}

// open starts a conversation, and returns it with its steering text.
func (l *laptop) open(id string, workspace domain.Workspace) (domain.Conversation, string) {
	c := domain.Conversation{ID: id, PersonID: domain.Self, Workspace: workspace}
	st, err := l.steering().Open(l.t.Context(), c, steering.Opening{})
	require.NoError(l.t, err)
	require.NoError(l.t, l.steering().Delivered(l.t.Context(), c, st))
	return c, st.Text
}

func TestAConversationGetsBothHomesDirectivesAndHearsOfAWithdrawal(t *testing.T) {
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	_, err := ada.steering().Add(t.Context(), domain.Self, runTests, "")
	require.NoError(t, err)
	pooled := queued("d_pool", smallDiff, "")
	w.poolDirectives(pooled)
	ada.sync()
	c, text := ada.open("s1", domain.Workspace{ProjectID: "private"})
	require.Regexp(t, "(?s)"+runTests+".*"+smallDiff, text)

	pooled.Off = true // on another laptop of hers
	w.poolDirectives(pooled)
	ada.sync()
	st, err := ada.steering().Update(t.Context(), c)
	require.NoError(t, err)
	require.Regexp(t, "(?s)withdrawn.*"+smallDiff+".*stand now.*"+runTests, st.Text)
}

func TestAUserWhoApprovesMayStartAnyOfThePoolsDirectives(t *testing.T) {
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	ada.Config.Steering.ApproveDirectives = true
	w.poolDirectives(queued("d_first", runTests, ""), queued("d_second", smallDiff, ""))
	ada.sync()
	require.Equal(t, []string{"queued until you start it", "queued until you start it"}, ada.statuses())

	_, err := ada.steering().Start(t.Context(), domain.Self, "d_second")
	require.NoError(t, err)
	ada.sync()
	require.Equal(t, []string{"queued until you start it", "trial 0/10"}, ada.statuses())
}

func TestThePoolsTrialFollowsItsFolder(t *testing.T) {
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	root := t.TempDir()
	folder := filepath.Join(root, "web")
	require.NoError(t, os.Mkdir(folder, 0o700))
	web, err := ada.Ledger.EnterWorkspace(t.Context(), domain.Place{Folder: folder, Root: root, Main: root, Remote: shop})
	require.NoError(t, err)
	require.NoError(t, ada.Ledger.TouchConversation(t.Context(), domain.Conversation{ID: "s0", PersonID: domain.Self, Workspace: web, Folder: folder}))
	w.poolDirectives(queued("d_web", runTests, web.Key()))
	ada.sync()
	require.NoError(t, ada.steering().CheckFolders(t.Context()))
	require.Equal(t, []string{"trial 0/10"}, ada.statuses())

	require.NoError(t, os.Remove(folder))
	require.NoError(t, ada.steering().CheckFolders(t.Context()))
	ada.sync()
	require.Contains(t, ada.statuses()[0], "paused; not seen since")

	ada.open("s1", web)
	ada.sync()
	w.grade("ada")
	ada.sync()
	require.Equal(t, []string{"trial 0/10"}, ada.statuses())
}
