//go:build unix

package cli_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
	"golang.org/x/term"

	"github.com/tacit-memory/tacit/internal/cli"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/test/harness"
)

func TestTokenPrompt_EndsAtCtrlCAndEchoesAgain(t *testing.T) {
	keyboard, terminal, err := pty.Open()
	require.NoError(t, err)
	defer keyboard.Close()
	defer terminal.Close()
	mode := func() term.State {
		state, err := term.GetState(int(terminal.Fd()))
		require.NoError(t, err)
		return *state
	}
	echoing := mode()

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	args, env := []string{"team", "join", "http://" + harness.FreeAddr(t)}, home.Env{"HOME=" + t.TempDir()}
	var said strings.Builder
	status := make(chan int, 1)
	go func() { status <- cli.Run(ctx, args, env, terminal, io.Discard, &said) }()
	harness.Await(t, "the prompt to hide what is typed", func() bool { return mode() != echoing })
	interrupt()

	select {
	case got := <-status:
		require.Equal(t, 1, got)
	case <-time.After(harness.Patience):
		require.FailNow(t, "the command still waits for a token")
	}
	require.Equal(t, "Your token: \ntacit: interrupted\n", said.String())
	require.Equal(t, echoing, mode())
}
