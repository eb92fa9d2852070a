package home

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

// Socket names one of the daemon's unix sockets.
type Socket string

// The daemon's sockets. Only the folder's owner can reach them.
const (
	HookSocket    Socket = "hook.sock"    // hooks ask for context
	QueueSocket   Socket = "queue.sock"   // the embedded broker
	ControlSocket Socket = "control.sock" // commands
)

// maxSocketPath is the shortest limit among the systems that Tacit runs on.
const maxSocketPath = 103

// Dial connects to one of the daemon's sockets.
func (d Dir) Dial(ctx context.Context, socket Socket) (net.Conn, error) {
	path, done, err := d.shortPath(socket)
	if err != nil {
		return nil, err
	}
	defer done()
	return new(net.Dialer).DialContext(ctx, "unix", path)
}

// Listen opens a socket in place of any left behind. The caller must hold the daemon's lock.
func (d Dir) Listen(socket Socket) (net.Listener, error) {
	if err := os.Remove(d.Join(string(socket))); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	path, done, err := d.shortPath(socket)
	if err != nil {
		return nil, err
	}
	defer done()
	unix, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
	if err != nil {
		return nil, err
	}
	unix.SetUnlinkOnClose(false)
	return &listener{Listener: unix, socket: Hold(d.Join(string(socket)))}, nil
}

// listener removes only its own socket. In a home that was replaced, the name is another daemon's.
type listener struct {
	net.Listener
	socket Held
	once   sync.Once
}

func (l *listener) Close() error {
	l.once.Do(func() {
		if !l.socket.Replaced() {
			os.Remove(l.socket.path)
		}
	})
	return l.Listener.Close()
}

// shortPath reaches a socket in a deep folder through a symlink that lasts until done is called.
func (d Dir) shortPath(socket Socket) (path string, done func(), err error) {
	if path = d.Join(string(socket)); len(path) <= maxSocketPath {
		return path, func() {}, nil
	}
	parent := "/tmp" // TMPDIR may be as deep as the home
	if runtime.GOOS == "windows" {
		parent = os.TempDir()
	}
	private, err := os.MkdirTemp(parent, "tacit")
	if err != nil {
		return "", nil, fmt.Errorf("shorten socket path: %w", err)
	}
	link := filepath.Join(private, "home")
	done = func() {
		os.Remove(link)
		os.Remove(private)
	}
	if err := os.Symlink(string(d), link); err != nil {
		done()
		return "", nil, fmt.Errorf("shorten socket path: %w", err)
	}
	return filepath.Join(link, string(socket)), done, nil
}
