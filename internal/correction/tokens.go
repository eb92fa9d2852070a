package correction

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Tokens that are not words.
const (
	opening  = "^" // the start of the message
	pause    = "." // the start or end of a clause
	question = "?" // comes before the pause that ends a question
	quoted   = "_" // code, a web address or words in quotes, which are not the writer's own
)

const apostrophes = "'’´`"

// tokenise splits a message into lower-case words in their full spelling, one token to a Chinese character.
func tokenise(message string) []string {
	text := []rune(strings.ToLower(message))
	tokens := []string{opening, pause}
	endClause := func() {
		if tokens[len(tokens)-1] != pause {
			tokens = append(tokens, pause)
		}
	}
	for i := 0; i < len(text); i++ {
		switch r := text[i]; {
		case unicode.Is(unicode.Han, r):
			tokens = append(tokens, spell(string(r))...)
		case r == 'h' && startsAddress(text[i:]):
			tokens = append(tokens, quoted)
			for i+1 < len(text) && text[i+1] > ' ' && text[i+1] <= unicode.MaxASCII {
				i++
			}
		case inWord(r):
			start := i
			for i+1 < len(text) && (inWord(text[i+1]) || joins(text[i+1]) && i+2 < len(text) && inWord(text[i+2])) {
				i++
			}
			tokens = foldProhibition(append(tokens, spell(string(text[start:i+1]))...))
		case r == '`' || r == '"' || r == '“':
			if length := quoteLength(text[i:]); length > 0 {
				tokens = append(tokens, quoted)
				i += length - 1
			}
		case r == '?' || r == '？':
			tokens = append(tokens, question, pause)
		case strings.ContainsRune("\n.,;:!-–—…()。，；：！、", r):
			endClause()
		}
	}
	endClause()
	return tokens
}

// foldProhibition turns an imperative "do not" at the end of tokens into "never", so that
// "do not run it" is not taken for the report "the tests do not run".
func foldProhibition(tokens []string) []string {
	n := len(tokens)
	if tokens[n-1] == "not" && tokens[n-2] == "do" &&
		slices.Contains([]string{pause, "and", "but", "please", "just", "so", "also", "then", "no"}, tokens[n-3]) {
		return append(tokens[:n-2], "never")
	}
	return tokens
}

// clauseEnd returns the index of the pause that ends the clause of token i.
func clauseEnd(tokens []string, i int) int {
	for i < len(tokens)-1 && (tokens[i] == opening || tokens[i] == pause) {
		i++
	}
	return i + slices.Index(tokens[i:], pause)
}

//go:embed spellings.txt
var spellingFile string

var spellings = sync.OnceValue(func() map[string][]string {
	full := map[string][]string{}
	for line := range strings.Lines(spellingFile) {
		if fields := strings.Fields(line); fields[0] != "#" {
			for word := range strings.SplitSeq(fields[0], "|") {
				full[word] = fields[1:]
			}
		}
	}
	return full
})

// spell writes out a contraction, with or without its apostrophe, and mends a common slip.
func spell(word string) []string {
	word = strings.Map(func(r rune) rune {
		if strings.ContainsRune(apostrophes, r) {
			return -1
		}
		return r
	}, word)
	if full, ok := spellings()[word]; ok {
		return full
	}
	return []string{word}
}

func startsAddress(text []rune) bool {
	head := string(text[:min(len(text), len("https://"))])
	return head == "https://" || strings.HasPrefix(head, "http://")
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) && !unicode.Is(unicode.Han, r) || unicode.IsDigit(r) || r == '_'
}

// joins reports whether r, between two letters, keeps them in one word, as in don't, no-op or error.go.
func joins(r rune) bool { return strings.ContainsRune(apostrophes+"-./", r) }

// quoteLength returns the length of the quotation or code block that text starts with, or 0 if it is not closed.
func quoteLength(text []rune) int {
	closer := text[0]
	if closer == '“' {
		closer = '”'
	}
	width := 1
	for closer == '`' && width < len(text) && text[width] == closer {
		width++
	}
	for i, run := width, 0; i < len(text); i++ {
		if run++; text[i] != closer {
			run = 0
		}
		if run == width {
			return i + 1
		}
	}
	return 0
}
