package home

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

const (
	// launchPause keeps racing hooks from costing a process each.
	launchPause = 2 * time.Second
	redialEvery = 3 * time.Millisecond
)

// Program is the tacit binary as it is on disk.
type Program struct {
	Path string
	// Built is when the file was made here, by a compiler or an installer. An archive cannot set that back, as it does the modification time.
	Built time.Time
}

// FindProgram returns the running tacit binary, or the one that belongs to a running tacit-hook.
func FindProgram() (Program, error) {
	self, err := os.Executable()
	if err != nil {
		return Program{}, fmt.Errorf("find the tacit program: %w", err)
	}
	suffix := ""
	if runtime.GOOS == "windows" {
		suffix = ".exe"
	}
	if filepath.Base(self) != "tacit-hook"+suffix {
		return ProgramAt(self)
	}
	program, err := ProgramAt(filepath.Join(filepath.Dir(self), "tacit"+suffix))
	if err == nil {
		return program, nil
	}
	path, err := exec.LookPath("tacit")
	if err != nil {
		return Program{}, fmt.Errorf("find the tacit program: %w", err)
	}
	return ProgramAt(path)
}

// ProgramAt describes the binary at path.
func ProgramAt(path string) (Program, error) {
	built, err := madeAt(path)
	if err != nil {
		return Program{}, fmt.Errorf("find the tacit program %s: %w", path, err)
	}
	return Program{Path: path, Built: built}, nil
}

// Launcher starts the daemon of a home.
type Launcher struct {
	Home    Dir
	Program Program
	Env     Env
	// FromHook tells the daemon that Env is that of whichever shell happened to wake it.
	FromHook bool
}

// Launch starts the daemon, fully detached, unless another process has just done so.
func (l Launcher) Launch() error {
	if err := l.Home.Create(); err != nil {
		return err
	}
	if !l.Home.claimLaunch() {
		return nil
	}
	cmd := exec.Command(l.Program.Path, "serve", "--detached")
	if l.FromHook {
		cmd.Args = append(cmd.Args, "--from-hook")
	}
	cmd.Dir, cmd.SysProcAttr = string(l.Home), detached()
	cmd.Env = append(slices.Clone(l.Env), "TACIT_HOME="+string(l.Home))
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the daemon: %w", err)
	}
	go cmd.Wait() //nolint:errcheck // only reaps the child for a caller that outlives it
	return nil
}

// Await connects to a socket of a daemon that is starting, and starts it again if that start came to nothing.
func (l Launcher) Await(ctx context.Context, socket Socket) (net.Conn, error) {
	if _, err := os.Stat(l.Home.Fault()); err == nil {
		l.Home.Launched() // its cause may have been mended since
	}
	for {
		if conn, err := l.Home.Dial(ctx, socket); err == nil {
			return conn, nil
		}
		if fault, _ := os.ReadFile(l.Home.Fault()); len(fault) > 0 {
			return nil, &StartError{Cause: string(fault)}
		}
		if err := l.Launch(); err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("the daemon does not answer; see %s: %w", l.Home.Log(), ctx.Err())
		case <-time.After(redialEvery):
		}
	}
}

// StartError is the daemon's own word on why it could not start.
type StartError struct{ Cause string }

func (e *StartError) Error() string { return "the daemon cannot start: " + e.Cause }

func (d Dir) launching() string { return d.Join("daemon.starting") }

// Launching reports whether a daemon was started a moment ago and is not yet listening.
func (d Dir) Launching() bool {
	info, err := os.Stat(d.launching())
	return err == nil && time.Since(info.ModTime()).Abs() < launchPause
}

func (d Dir) claimLaunch() bool {
	if info, err := os.Stat(d.launching()); err == nil && time.Since(info.ModTime()).Abs() >= launchPause {
		d.Launched()
	}
	file, err := os.OpenFile(d.launching(), os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		file.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}

// Launched clears the traces of a start, so that the next one need not pause.
func (d Dir) Launched() {
	os.Remove(d.Fault())
	os.Remove(d.launching())
}
