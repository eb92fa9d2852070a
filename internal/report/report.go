// Package report lays out the health checks and the daily figures, for the terminal and as one page.
package report

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit-memory/tacit/metrics"
)

//go:embed report.html
var page string

// Report is the content of metrics.json.
type Report struct {
	GeneratedAt time.Time      `json:"generated_at"`
	Health      metrics.Health `json:"health"`
	metrics.Stats
}

// Files says where a report was written.
type Files struct {
	Page    string `json:"html"`
	Figures string `json:"json"`
}

// New gathers the figures of the latest days.
func New(ctx context.Context, monitor metrics.Monitor, days int) (r Report, err error) {
	r.GeneratedAt = monitor.Now().Truncate(time.Second)
	if r.Stats, err = monitor.Stats(ctx, days); err == nil {
		r.Health, err = monitor.Health(ctx)
	}
	return r, err
}

// Write writes report.html and metrics.json into dir, which it makes if need be.
func (r Report) Write(dir string) (Files, error) {
	layout := template.Must(template.New("").Funcs(template.FuncMap{
		"whole": Whole, "decimal": Decimal, "ago": Ago, "daily": Daily, "spend": Spend, "breakdowns": Breakdowns, "charts": charts,
	}).Parse(page))
	var html bytes.Buffer
	figures, err := json.MarshalIndent(r, "", "  ")
	if err := errors.Join(err, layout.Execute(&html, r)); err != nil {
		return Files{}, fmt.Errorf("lay out the report: %w", err)
	}
	files := Files{Page: filepath.Join(dir, "report.html"), Figures: filepath.Join(dir, "metrics.json")}
	if err = os.MkdirAll(filepath.Clean(dir), 0o755); err == nil {
		err = errors.Join(os.WriteFile(files.Page, html.Bytes(), 0o644), os.WriteFile(files.Figures, append(figures, '\n'), 0o644))
	}
	if err != nil {
		return files, fmt.Errorf("write the report: %w", err)
	}
	return files, nil
}
