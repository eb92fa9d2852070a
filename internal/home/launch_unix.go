//go:build !windows

package home

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func madeAt(path string) (time.Time, error) {
	var info unix.Stat_t
	err := unix.Stat(path, &info)
	return time.Unix(info.Ctim.Unix()), err
}
