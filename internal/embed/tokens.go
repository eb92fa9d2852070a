package embed

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Token is a word, or a piece of one, by its line in the model's vocabulary.
type Token uint16

const (
	unknownToken Token = 100
	startToken   Token = 101
	endToken     Token = 102

	maxPieceBytes = 18
	maxWordBytes  = 100
)

// vocabulary splits text as BERT's uncased WordPiece tokenizer does.
type vocabulary struct {
	pieces      []string
	first, rest map[string]Token // the pieces that start a word, and those that go on with one
}

func newVocabulary(file []byte) vocabulary {
	v := vocabulary{pieces: strings.Fields(string(file)), rest: map[string]Token{}}
	v.first = make(map[string]Token, len(v.pieces))
	for i, piece := range v.pieces {
		if tail, ok := strings.CutPrefix(piece, "##"); ok {
			v.rest[tail] = Token(i)
		} else {
			v.first[piece] = Token(i)
		}
	}
	return v
}

// appendWord appends the longest pieces that spell word.
func (v vocabulary) appendWord(tokens []Token, word string) []Token {
	before, known := len(tokens), v.first
	for word != "" {
		end := min(len(word), maxPieceBytes)
		for end > 0 && known[word[:end]] == 0 {
			end--
		}
		if end == 0 || len(word) > maxWordBytes {
			return append(tokens[:before], unknownToken)
		}
		tokens, word, known = append(tokens, known[word[:end]]), word[end:], v.rest
	}
	return tokens
}

// split yields text's words in lower case and without accents. Each mark of punctuation
// and each Chinese character counts as a word.
func split(text string) iter.Seq[string] {
	plain := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return func(yield func(string) bool) {
		for word := range strings.FieldsSeq(plain) {
			for word != "" {
				end := strings.IndexFunc(word, standsAlone)
				if end < 0 {
					end = len(word)
				} else if end == 0 {
					_, end = utf8.DecodeRuneInString(word)
				}
				if !yield(word[:end]) {
					return
				}
				word = word[end:]
			}
		}
	}
}

func standsAlone(r rune) bool {
	return unicode.In(r, unicode.Punct, unicode.Han) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}
