package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

// process is a daemon as Linux's /proc shows it.
type process struct {
	t   harness.T
	pid int
}

func daemonOf(l *harness.Laptop) process {
	status := harness.JSON[struct{ PID int }](l, "status")[0]
	require.NotZero(l.T, status.PID, "the daemon is not running")
	return process{l.T, status.PID}
}

func (p process) read(name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.pid, name))
	require.NoError(p.t, err)
	return string(text)
}

// megabytes returns VmRSS, the memory that is resident now, or VmHWM, the most there has been. It is 0 once a process has ended.
func megabytes(pid int, key string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, after, _ := strings.Cut(string(status), key+":")
	var kilobytes float64
	_, _ = fmt.Sscan(after, &kilobytes)
	return kilobytes * 1024 / 1e6
}

func (p process) megabytes(key string) float64 {
	size := megabytes(p.pid, key)
	require.NotZero(p.t, size, "the daemon has ended")
	return size
}

func (p process) cpu() (total time.Duration) {
	for _, thread := range p.list("task") {
		nanoseconds, err := strconv.Atoi(strings.Fields(p.read("task/" + thread.Name() + "/schedstat"))[0])
		require.NoError(p.t, err)
		total += time.Duration(nanoseconds)
	}
	return total
}

func (p process) list(folder string) []os.DirEntry {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/%s", p.pid, folder))
	require.NoError(p.t, err)
	return entries
}
