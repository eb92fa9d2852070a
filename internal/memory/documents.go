package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/redact"
)

// maxDocumentBytes is far more than any client loads as instructions.
const maxDocumentBytes = 4 << 20

// frontMatter matches YAML keys between two lines of dashes. Anything else there is text between two rules.
var frontMatter = domain.LazyRegexp(`\A--- *\n(?:[\w.-]+: +\S.*\n(?:[ \t].*\n)*|[a-z][\w.-]*: *\n(?:(?:- |[ \t]).*\n)*|#.*\n|\n)*?--- *(?:\n|\z)`)

// ReadPath reads the cards in a file of JSON Lines, a Markdown file such as CLAUDE.md, or Claude Code's memory folder.
func (s Service) ReadPath(path string) ([]Draft, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return s.readFolder(path)
	case isMarkdown(path):
		return s.readDocument(file, path)
	default:
		return ReadJSONL(file)
	}
}

func isMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

func (s Service) readFolder(dir string) ([]Draft, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !isMarkdown(e.Name()) })
	if len(entries) == 0 {
		return nil, errors.New("the folder holds no Markdown file; Claude Code's is ~/.claude/projects/<project>/memory")
	}
	var drafts []Draft
	for _, entry := range entries {
		more, err := s.ReadPath(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		drafts = append(drafts, more...)
	}
	return drafts, nil
}

func (s Service) readDocument(r io.Reader, path string) ([]Draft, error) {
	source, err := io.ReadAll(io.LimitReader(decoded(r), maxDocumentBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(source) > maxDocumentBytes:
		return nil, fmt.Errorf("the file is over the limit of %d MiB", maxDocumentBytes>>20)
	case !isUTF8(source):
		return nil, errNotUTF8
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(source))
	if line := redact.Unclosed(text); line > 0 {
		s.cutAt(fmt.Sprintf("line %d of %s", line, filepath.Base(path)))
	}
	// A private span may hold several passages, so it goes before they are cut apart.
	source = frontMatter().ReplaceAllFunc([]byte(redact.BlankPrivate(text)), func(span []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(span, []byte("\n")))
	})
	var drafts []Draft
	seen := map[string]bool{}
	for _, p := range passages(source, s.Scrub) {
		if card, ok := p.card(path); ok && !seen[card.ID] {
			seen[card.ID] = true
			drafts = append(drafts, Draft{Line: p.line, Card: card})
		}
	}
	return drafts, nil
}
