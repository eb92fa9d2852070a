package correction

import (
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// logLine matches a source position, a time stamp, a shell prompt or a stack frame.
var logLine = domain.LazyRegexp(`:\d+:\d\d?\b|(?m:^\s*(?:[$❯➜✗×✘] |\S+@\S+ .*[$%] |at \S+ \())`)

// outputWeight weighs what was pasted from a terminal or a screen: an error, or else something to look at.
func outputWeight(message string) float64 {
	holds := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(message, mark) })
	}
	switch {
	case holds("Error:", "error:", "error[", "error TS", "Exception:", "fatal:", "panic:", "failed:", "Failed to ",
		"Traceback (", "Uncaught ", "ERROR", "ERR!", "ERR_", "FAIL", "ENOENT", "EACCES", "ECONN", "EADDR",
		"exit code 1", "exit status 1", "exited with code 1", "command not found", "No such file or", "Permission denied",
		"Segmentation fault", "undefined reference", "is not defined", "is not a function", "Cannot read propert", "Cannot find "):
		return clearSign
	case holds("[Image", "Warning:", "warning:"), holds("\n") && logLine().MatchString(message):
		return 2
	}
	return 0
}
