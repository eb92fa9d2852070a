package memory

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/tacit-memory/tacit/domain"
)

const maxNesting = 32

// passage is one rule of a Markdown document: a list item or a paragraph, with the code that follows it.
type passage struct {
	// heading is that of its section, or for a list item the line that leads into the list.
	heading, text string
	line          int
	listed        bool
}

// passages returns those of a document, scrubbed.
func passages(source []byte, scrub func(string) string) []passage {
	var found []passage
	heading, line, counted := "", 1, 0
	words := func(start, stop, limit int) string {
		return domain.Cut(scrub(strings.TrimSpace(string(source[start:stop]))), limit)
	}
	add := func(under string, start, stop int, listed bool) {
		line += bytes.Count(source[counted:start], []byte("\n"))
		counted = start
		found = append(found, passage{under, words(start, stop, domain.MaxTypedChars), line, listed})
	}
	for block := blockParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		afterParagraph := len(found) > 0 && block.PreviousSibling().Kind() == ast.KindParagraph
		switch start, stop, ok := span(block); {
		case !ok, block.Kind() == ast.KindHTMLBlock:
		case block.Kind() == ast.KindHeading:
			heading = words(start, stop, domain.MaxTitleChars)
		case block.Kind() == ast.KindList:
			under := heading
			if afterParagraph {
				under = cmp.Or(found[len(found)-1].leadIn(), heading)
			}
			for item := block.FirstChild(); item != nil; item = item.NextSibling() {
				if start, stop, ok := span(item); ok {
					add(under, start, stop, true)
				}
			}
		case block.Kind() == ast.KindFencedCodeBlock && afterParagraph:
			found[len(found)-1].text = words(counted, stop, domain.MaxTypedChars)
		default:
			add(heading, start, stop, false)
		}
	}
	return found
}

// blockParser leaves out inline markup, which is of no use here and can take quadratic time.
func blockParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == parser.NewListParser() || block.Value == parser.NewBlockquoteParser() {
			blocks[i].Value = shallow{block.Value.(parser.BlockParser)}
		}
	}
	return parser.NewParser(parser.WithBlockParsers(blocks...))
}

// shallow reads what is nested past maxNesting as plain text.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxNesting {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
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

// leadIn returns p's last line if that introduces what follows, as "Never do these:" does.
func (p passage) leadIn() string {
	last := strings.Trim(unbolded(p.text[strings.LastIndexByte(p.text, '\n')+1:]), "*_ ")
	if strings.HasSuffix(last, ":") || strings.HasSuffix(last, "：") {
		return last
	}
	return ""
}
