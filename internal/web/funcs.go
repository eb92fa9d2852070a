package web

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/report"
)

const dayLayout = "2 Jan 2006"

func (s *Site) funcs() template.FuncMap {
	return template.FuncMap{
		"root":     func() string { return s.root },
		"number":   report.Whole,
		"count":    report.Count,
		"percent":  domain.Percent,
		"words":    words,
		"clip":     func(limit int, text string) string { return domain.Clip(domain.OneLine(text), limit) },
		"day":      func(t time.Time) string { return t.Local().Format(dayLayout) },
		"moment":   func(t time.Time) string { return t.Local().Format(dayLayout + ", 15:04") },
		"mood":     mood,
		"occasion": occasion,
		"card":     func(id string) string { return s.root + cardPath(id) },
		"ago":      humanize.Time,
		// advice cuts a line at its backticks, so every second piece is a command.
		"advice": func(text string) []string { return strings.Split(text, "`") },
		"odd":    func(n int) bool { return n%2 == 1 },
	}
}

// words spells a label such as "workflow_habit" for reading.
func words(label any) string { return strings.ReplaceAll(fmt.Sprint(label), "_", " ") }
