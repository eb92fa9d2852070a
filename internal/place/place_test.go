package place_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func TestNormaliseRemote(t *testing.T) {
	for _, remote := range []string{
		"git@example.com:acme/shop.git", "ssh://git@example.com:2222/acme/shop", "https://Example.com/Acme/Shop.git/",
		"https://me:p@ss/w#rd@example.com/acme/shop.git", "git://example.com/acme/shop", "example.com:/acme/shop",
	} {
		require.Equal(t, "example.com/acme/shop", place.NormaliseRemote(remote), remote)
	}
	require.Equal(t, "/srv/git/Shop", place.NormaliseRemote("file:///srv/git/Shop.git"))
	require.Equal(t, "/srv/git/Shop", place.NormaliseRemote("/srv/git/Shop.git"))
}

func TestAProjectIsKnownThroughClonesWorktreesAndNewRemotes(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		top := t.TempDir()
		git := func(args ...string) {
			cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
			cmd.Dir, cmd.Env = top, []string{"HOME=" + top}
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
		}
		enter := func(folder string) domain.Workspace {
			workspace, err := ledger.EnterWorkspace(t.Context(), place.Of(top+"/"+folder))
			require.NoError(t, err)
			return workspace
		}
		git("init", "-b", "main", "shop")
		git("-C", "shop", "commit", "--allow-empty", "-m", "first")
		git("-C", "shop", "worktree", "add", "../tree", "-b", "feature")
		require.NoError(t, os.MkdirAll(filepath.Join(top, "tree", "apps", "web"), 0o700))
		require.NoError(t, os.Symlink("tree/apps", filepath.Join(top, "link")))
		shop := enter("shop")
		web := domain.Workspace{ProjectID: shop.ProjectID, Path: "apps/web"}
		require.Equal(t, web, enter("link/web/"))
		require.Equal(t, "feature", place.Of(filepath.Join(top, "tree")).Branch)

		git("-C", "shop", "remote", "add", "origin", "git@example.com:acme/shop.git")
		require.Equal(t, shop, enter("shop"), "a new remote splits nothing")
		git("init", "clone")
		git("-C", "clone", "remote", "add", "origin", "https://me:secret@example.com/acme/shop")
		require.Equal(t, shop, enter("clone"))
		git("-C", "shop", "worktree", "remove", "--force", "../tree")
		require.Equal(t, web, enter("tree/apps/web"), "nor does a deleted worktree")

		git("init", "other/shop")
		require.NotEqual(t, shop, enter("other/shop"))
		require.NoError(t, os.RemoveAll(filepath.Join(top, "clone")))
		git("init", "clone")
		git("-C", "clone", "remote", "add", "origin", "git@example.com:rival/shop.git")
		require.NoError(t, os.Chtimes(filepath.Join(top, "clone", ".git", "description"), time.Time{}, time.Now().Add(time.Hour)))
		require.NotEqual(t, shop, enter("clone"), "another repository in a folder that was reused")
	})
}
