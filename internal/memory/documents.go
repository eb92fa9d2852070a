package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/tacit-memory/tacit/domain"
)

// maxDocumentBytes is far more than any client loads as instructions.
const maxDocumentBytes = 4 << 20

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
	case !utf8.Valid(source):
		return nil, errNotUTF8
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	// A private span may hold several passages, so it goes before they are cut apart. Its lines stay, for the numbering.
	source = regexp.MustCompile(`(?is)\A---\n.*?\n---\n|<private>.*?(?:</private>|\z)`).ReplaceAllFunc(source, func(span []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(span, []byte("\n")))
	})
	var drafts []Draft
	seen := map[string]bool{}
	for _, p := range passages(source) {
		p.text = domain.Cut(s.Scrub(p.text), domain.MaxEventChars)
		if card, ok := p.card(path); ok && !seen[card.ID] {
			seen[card.ID] = true
			drafts = append(drafts, Draft{Line: p.line, Card: card})
		}
	}
	return drafts, nil
}

// passage is one rule of a document: a list item or a paragraph, with the code that follows it.
type passage struct {
	heading, text string
	line          int
}

func passages(source []byte) []passage {
	var found []passage
	heading, line, counted := "", 1, 0
	add := func(start, stop int) {
		line += bytes.Count(source[counted:start], []byte("\n"))
		counted = start
		found = append(found, passage{heading, strings.TrimSpace(string(source[start:stop])), line})
	}
	for block := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		start, stop, ok := span(block)
		switch {
		case !ok, block.Kind() == ast.KindHTMLBlock:
		case block.Kind() == ast.KindHeading:
			heading = string(source[start:stop])
		case block.Kind() == ast.KindList:
			for item := block.FirstChild(); item != nil; item = item.NextSibling() {
				if start, stop, ok := span(item); ok {
					add(start, stop)
				}
			}
		case block.Kind() == ast.KindFencedCodeBlock && len(found) > 0 && block.PreviousSibling().Kind() == ast.KindParagraph:
			found[len(found)-1].text = strings.TrimSpace(string(source[counted:stop]))
		default:
			add(start, stop)
		}
	}
	return found
}

// span returns where the text of a block, and of the blocks in it, lies in the source.
func span(block ast.Node) (start, stop int, ok bool) {
	_ = ast.Walk(block, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Type() == ast.TypeBlock && n.Lines().Len() > 0 {
			if !ok {
				start, ok = n.Lines().At(0).Start, true
			}
			stop = n.Lines().At(n.Lines().Len() - 1).Stop
		}
		return ast.WalkContinue, nil
	})
	return start, stop, ok
}

// card reports false for a passage that says nothing by itself: a lead-in, or a pointer to another file.
func (p passage) card(path string) (domain.Card, bool) {
	oneLine := !strings.Contains(p.text, "\n")
	pointer := strings.HasPrefix(p.text, "@") && !strings.Contains(p.text, " ") ||
		strings.HasPrefix(p.text, "[") && strings.Contains(p.text, ".md)") && strings.EqualFold(filepath.Base(path), "MEMORY.md")
	if domain.Blank(domain.Fact(p.text)) || oneLine && (pointer || strings.HasSuffix(p.text, ":")) {
		return domain.Card{}, false
	}
	quote := domain.Quote{Role: domain.RoleUser, Text: p.text, File: path, Line: p.line}
	card := domain.Verbatim(quote, false)
	card.Origin = domain.ByImport
	if filepath.Base(filepath.Dir(path)) == "memory" { // Claude Code wrote it, so these are not the user's words
		card.Bucket, card.Fields = domain.Decision, domain.Fields{Rationale: "noted by Claude Code in " + filepath.Base(path)}
		card.Origin, card.Quotes[0].Role = domain.ByAgent, domain.RoleAssistant
	}
	if p.heading != "" {
		card.Cues = []string{p.heading}
	}
	// The id leaves out the line, so importing an edited file adds only what is new in it.
	card.ID = domain.NewID("c", filepath.Base(path), domain.OneLine(p.text))
	return card, true
}
