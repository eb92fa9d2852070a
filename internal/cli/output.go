package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/report"
)

// plainJSON does what domain.Visible does for whole lines of JSON, by escapes, so that they decode to the same text.
type plainJSON struct{ io.Writer }

func (w plainJSON) Write(lines []byte) (int, error) {
	var escaped []byte
	rest := lines
	for at := bytes.IndexFunc(rest, domain.Unseen); at >= 0; at = bytes.IndexFunc(rest, domain.Unseen) {
		r, size := utf8.DecodeRune(rest[at:])
		escaped, rest = append(escaped, rest[:at]...), rest[at+size:]
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	_, err := w.Writer.Write(append(escaped, rest...))
	return len(lines), err
}

// printf prints a line of the command's result.
func (c *cli) printf(format string, args ...any) {
	if _, err := fmt.Fprintln(c.stdout, domain.Visible(fmt.Sprintf(format, args...))); err != nil {
		c.unwritten = err
	}
}

// notef prints a line that is about the result rather than part of it.
func (c *cli) notef(format string, args ...any) {
	fmt.Fprintln(c.stderr, domain.Visible(fmt.Sprintf(format, args...)))
}

// noteCut says where text is lost to a private passage that never ends.
func (c *cli) noteCut(where string) {
	c.notef("The <private> in %s is never closed, so the text after it is dropped. Close it with </private>, or put the tag in backticks.", where)
}

// emit prints value as a line of JSON under --json, and otherwise the line that format gives.
func (c *cli) emit(value any, format string, args ...any) error {
	if !c.json {
		c.printf(format, args...)
		return nil
	}
	return printJSON(c, value)
}

// printJSON prints each value as a line.
func printJSON[T any](c *cli, values ...T) error {
	out := json.NewEncoder(plainJSON{c.stdout})
	out.SetEscapeHTML(false)
	for _, value := range values {
		if err := out.Encode(value); err != nil {
			return err
		}
	}
	return nil
}

// emitEach prints a list. Without --json an empty one prints the advice in empty.
func emitEach[T any](c *cli, values []T, empty string, text func(T) string) error {
	if len(values) == 0 && !c.json {
		c.printf("%s", empty)
	}
	for _, value := range values {
		if err := c.emit(value, "%s", text(value)); err != nil {
			return err
		}
	}
	return nil
}

// table lines up rows whose cells are separated by tabs.
func table(rows ...string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, strings.Join(rows, "\n"))
	w.Flush()
	return text.String()
}

func unreadableText(records int, noun string) string {
	return report.Count(records, noun) + " that could not be read whole, or passed the limit of 64 MiB or 1,000 levels"
}

// progress returns a bar that shows only in a terminal.
func (c *cli) progress(what string, total int) *progressbar.ProgressBar {
	w := io.Discard
	if isTerminal(c.stderr) {
		w = c.stderr
	}
	return progressbar.NewOptions(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
}
