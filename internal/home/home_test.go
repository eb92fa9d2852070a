package home_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/home"
)

func TestFind(t *testing.T) {
	for variable, want := range map[string]home.Dir{"": "/me/.tacit", "~/state": "/me/state", "/srv/tacit/": "/srv/tacit"} {
		got, err := home.Find(home.Env{"HOME=/me", "TACIT_HOME=" + variable})
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	_, err := home.Find(nil)
	require.ErrorContains(t, err, "HOME is not set")
}
