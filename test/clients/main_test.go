//go:build linux

// Package clients runs Tacit with the real coding agents that `make clients` installs, against
// scripted models. The tests run in namespaces of their own: only loopback exists, and whatever
// they start ends with them.
package clients

import (
	"log"
	"os"
	"os/exec"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tacit-memory/tacit/test/harness"
)

const isolatedVariable = "TACIT_TEST_ISOLATED"

func TestMain(m *testing.M) {
	if os.Getenv(isolatedVariable) != "" {
		if err := raiseLoopback(); err != nil {
			log.Fatal(err)
		}
		m.Run()
		return
	}
	isolate := []string{"--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"}
	if exec.Command("unshare", append(isolate, "true")...).Run() != nil {
		m.Run() // each test skips, and says why
		return
	}
	if err := harness.Build(); err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command("unshare", slices.Concat(isolate, os.Args)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), isolatedVariable+"=1"), os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
