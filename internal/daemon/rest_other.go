//go:build !linux

package daemon

func releaseProgram() {}
