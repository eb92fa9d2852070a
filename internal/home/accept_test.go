package home_test

import (
	"net"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/home"
)

// starved has no descriptor for its first tries, then accepts once, and is closed.
type starved struct {
	net.Listener
	failures int
}

func (l *starved) Accept() (net.Conn, error) {
	switch l.failures--; {
	case l.failures >= 0:
		return nil, syscall.EMFILE
	case l.failures == -1:
		return new(net.UnixConn), nil
	}
	return nil, net.ErrClosed
}

func TestConnections_SitsOutAWantOfDescriptors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		require.Len(t, slices.Collect(home.Connections(&starved{failures: 100})), 1)
		require.GreaterOrEqual(t, time.Since(began), time.Second, "it must not spin")
	})
}
