package recall

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxWordBytes keeps encoded blobs out of the vocabulary.
const maxWordBytes = 80

// words yields the searchable words of text in lower case, stop words included. An identifier or
// a file name comes whole and in parts. CJK text has no spaces, so it comes as overlapping pairs.
// With each word comes whether it is written as a name: max_conns, NumPy, 137, or Redis in mid-sentence.
func words(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		midSentence := false
		for rest := text; rest != ""; {
			r, size := utf8.DecodeRuneInString(rest)
			more := true
			switch {
			case isCJK(r):
				size = runLength(rest, isCJK)
				more = yieldPairs(rest[:size], yield)
			case isAlphanumeric(r):
				size = nameLength(rest)
				if size == 1 {
					size += len(languageSuffix(rest[1:]))
				}
				more = yieldName(rest[:size], looksLikeName(rest[:size], midSentence), yield)
				midSentence = true
			case strings.ContainsRune(".:;!?\n", r):
				midSentence = false
			}
			if !more {
				return
			}
			rest = rest[size:]
		}
	}
}

func isCJK(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

func isAlphanumeric(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !isCJK(r)
}

func isJoiner(r rune) bool { return r == '_' || r == '.' || r == '-' }

func runLength(s string, in func(rune) bool) int {
	for i, r := range s {
		if !in(r) {
			return i
		}
	}
	return len(s)
}

// nameLength measures the word, or the name such as max_open_conns or go.mod, that s starts with.
func nameLength(s string) int {
	end := runLength(s, isAlphanumeric)
	for {
		joint := runLength(s[end:], isJoiner)
		next := runLength(s[end+joint:], isAlphanumeric)
		if next == 0 || joint > 1 && s[end] != '_' {
			return end
		}
		end += joint + next
	}
}

// languageSuffix returns what makes a letter the name C++ or C#, if rest starts with it.
func languageSuffix(rest string) string {
	for _, suffix := range []string{"++", "#"} {
		if strings.HasPrefix(rest, suffix) {
			return suffix
		}
	}
	return ""
}

func yieldPairs(run string, yield func(string, bool) bool) bool {
	_, first := utf8.DecodeRuneInString(run)
	if first == len(run) {
		return yield(run, false)
	}
	for first < len(run) {
		_, second := utf8.DecodeRuneInString(run[first:])
		if !yield(run[:first+second], false) {
			return false
		}
		run, first = run[first:], second
	}
	return true
}

func looksLikeName(word string, midSentence bool) bool {
	for i, r := range word {
		if r == '_' || r == '.' || '0' <= r && r <= '9' || unicode.IsUpper(r) && (i > 0 || midSentence) {
			return len(word) > 2
		}
	}
	return false
}

func yieldName(name string, isName bool, yield func(string, bool) bool) bool {
	emit := func(word string, whole bool) bool {
		isLetterName := whole && "B" <= word && word <= "Z" && word != "I" // as R and C are
		return len(word) < 2 && !isLetterName || len(word) > maxWordBytes || yield(strings.ToLower(word), isName && whole)
	}
	start, previous := 0, rune(0)
	for i, r := range name {
		if joiner := isJoiner(r); joiner || unicode.IsUpper(r) && startsHump(previous, name[i:]) {
			if !emit(name[start:i], false) {
				return false
			}
			if start = i; joiner {
				start++
			}
		}
		previous = r
	}
	return (start == 0 || emit(name[start:], false)) && emit(name, true)
}

// startsHump reports whether the capital that opens rest begins a part, as the S of parseSize or
// HTTPServer does, and the L of URLs does not.
func startsHump(previous rune, rest string) bool {
	return unicode.IsLower(previous) ||
		unicode.IsUpper(previous) && len(rest) > 2 && unicode.IsLower(rune(rest[1])) && unicode.IsLower(rune(rest[2]))
}

// stem returns the term that word is filed under, or "" for a stop word.
func stem(word string) string {
	if isStopWord(word) {
		return ""
	}
	word = unaccented(word)
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// unaccented returns a Latin word without its accents, which people often leave out, and any other as it is.
func unaccented(word string) string {
	if first, _ := utf8.DecodeRuneInString(word); !unicode.Is(unicode.Latin, first) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}
