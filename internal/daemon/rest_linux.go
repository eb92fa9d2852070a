package daemon

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// releaseProgram unmaps the program's unchanged pages, most of which only starting has touched.
// They stay in the system's file cache, and come back when they are used.
func releaseProgram() {
	smaps, _ := os.ReadFile("/proc/self/smaps") // without it, there is only less to give back
	self, _ := os.Readlink("/proc/self/exe")
	for _, m := range cleanMappings(string(smaps), self) {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, m.start, m.end-m.start, unix.MADV_DONTNEED)
	}
}

type mapping struct{ start, end uintptr }

// cleanMappings returns the read-only mappings of a file. It leaves out any that
// a loader or a debugger has written to, since the file could not restore it.
func cleanMappings(smaps, file string) (mappings []mapping) {
	var m mapping
	var clean bool
	for line := range strings.Lines(smaps) {
		switch fields := strings.Fields(line); {
		case len(fields) < 2:
		case !strings.HasSuffix(fields[0], ":"):
			_, err := fmt.Sscanf(fields[0], "%x-%x", &m.start, &m.end)
			clean = err == nil && !strings.Contains(fields[1], "w") && file != "" && strings.HasSuffix(line, " "+file+"\n")
		case fields[0] == "Anonymous:", fields[0] == "Swap:":
			clean = clean && fields[1] == "0"
		case fields[0] == "VmFlags:" && clean: // the last line of each
			mappings = append(mappings, m)
		}
	}
	return mappings
}
