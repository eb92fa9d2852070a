package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/pelletier/go-toml/v2"
)

// Save applies change to the settings in the file at path. Only the lines of the settings
// that change are written, so the user's comments stay and the defaults stay defaults.
func Save(path string, change func(*Config)) error {
	cfg, err := Load(path, nil)
	if err != nil {
		return err
	}
	before, err := assignments(cfg)
	if err != nil {
		return err
	}
	baseURL := cfg.LLM.BaseURL
	change(&cfg)
	if _, err := cfg.LLM.Endpoint(); err != nil && cfg.LLM.BaseURL != baseURL && cfg.LLM.BaseURL != "" {
		return err
	}
	if err := cfg.validate(); err != nil {
		return err
	}
	after, err := assignments(cfg)
	if err != nil {
		return err
	}
	text, err := readSettings(path)
	if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(strings.TrimRight(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") + "\n"))
	for _, a := range after {
		if !slices.Contains(before, a) {
			lines = a.into(lines)
		}
	}
	for _, a := range before {
		if !slices.ContainsFunc(after, a.sets) { // an entry of a table that has gone
			lines = a.outOf(lines)
		}
	}
	edited := strings.TrimLeft(strings.Join(lines, ""), "\n")
	if strings.Contains(string(text), "\r\n") {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	if edited == string(text) {
		return nil
	}
	saved, err := decode([]byte(edited))
	if got, _ := assignments(saved); err != nil || !slices.Equal(got, after) {
		return fmt.Errorf("%s is laid out in a way that Tacit cannot edit; make the change by hand", path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomic.WriteFile(path, strings.NewReader(edited))
}

// assignment is one `key = value` line and the header of its table.
type assignment struct{ header, key, line string }

func assignments(cfg Config) ([]assignment, error) {
	var text strings.Builder
	if err := toml.NewEncoder(&text).Encode(cfg); err != nil {
		return nil, err
	}
	var all []assignment
	header := ""
	for line := range strings.Lines(text.String()) {
		if h := headerOf(line); h != "" {
			header = h
		} else if key := keyOf(line); key != "" {
			all = append(all, assignment{header, key, line})
		}
	}
	return all, nil
}

func (a assignment) sets(other assignment) bool {
	return a.header == other.header && a.key == other.key
}

// outOf removes a's line, or that of the inline table which holds it.
func (a assignment) outOf(lines []string) []string {
	header := ""
	return slices.DeleteFunc(lines, func(line string) bool {
		header = cmp.Or(headerOf(line), header)
		key := keyOf(line)
		return header == a.header && key == a.key || strings.TrimSuffix(header, "]")+"."+key+"]" == a.header
	})
}

// into puts a in place of its key's line, or else at the end of its table.
func (a assignment) into(lines []string) []string {
	header, end := "", -1
	if a.header == "" {
		end = 0
	}
	for i, line := range lines {
		if h := headerOf(line); h != "" {
			header = h
		}
		if header == a.header && keyOf(line) == a.key {
			lines[i] = a.line
			return lines
		}
		if header == a.header && headerOf(line)+keyOf(line) != "" {
			end = i + 1
		}
	}
	if end < 0 {
		return append(lines, "\n", a.header+"\n", a.line)
	}
	return slices.Insert(lines, end, a.line)
}

func headerOf(line string) string {
	if name, _, ok := strings.Cut(strings.TrimSpace(line), "]"); ok && strings.HasPrefix(name, "[") {
		return strings.ToLower(name) + "]"
	}
	return ""
}

func keyOf(line string) string {
	if key, _, ok := strings.Cut(strings.TrimSpace(line), "="); ok && !strings.HasPrefix(key, "#") {
		return strings.ToLower(strings.Trim(key, " \t\"'"))
	}
	return ""
}
