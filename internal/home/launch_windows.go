package home

import (
	"os"
	"syscall"
	"time"
)

const detachedProcess = 0x00000008

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: detachedProcess | syscall.CREATE_NEW_PROCESS_GROUP, HideWindow: true}
}

func madeAt(path string) (time.Time, error) {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}, err
	}
	file := info.Sys().(*syscall.Win32FileAttributeData)
	return time.Unix(0, max(file.CreationTime.Nanoseconds(), file.LastWriteTime.Nanoseconds())), nil
}
