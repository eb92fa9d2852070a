package redact

import (
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isLower(c byte) bool   { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool   { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool  { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool   { return isLetter(c) || isDigit(c) }
func isName(c byte) bool    { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool  { return isName(c) || c == '.' || c == '~' }
func isEncoded(c byte) bool { return isDotted(c) || c == '+' || c == '/' || c == '=' }

// skip returns the end of the run of class that starts at i.
func skip(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of class that ends at i, at most limit bytes back.
func skipBack(s string, i, limit int, class func(byte) bool) int {
	for stop := max(i-limit, 0); i > stop && class(s[i-1]); {
		i--
	}
	return i
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// words splits an identifier in snake, kebab or camel case into lower-case words, less its digits.
func words(s string) []string {
	var found []string
	for i := 0; i < len(s); {
		capitals := skip(s, i, isUpper)
		end := skip(s, capitals, isLower)
		if end > capitals && capitals-i > 1 { // the last capital of APIKey starts the next word
			end = capitals - 1
		}
		if end > i {
			found = append(found, strings.ToLower(s[i:end]))
		}
		i = max(end, i+1)
	}
	return found
}

// wordy reports whether s reads like words or an identifier made of them, as no generated token does.
func wordy(s string) bool {
	const longestWord = 15
	if hasDigit(s) {
		return false
	}
	letters, spoken := 0, 0
	for _, word := range words(s) {
		letters += len(word)
		if len(word) >= 3 && len(word) <= longestWord && strings.ContainsAny(word, "aeiouy") {
			spoken += len(word)
		}
	}
	return spoken*4 >= letters*3
}

// standIn matches what is written in place of a secret: a variable, template, mask, marker or path.
var standIn = domain.LazyRegexp(`^(?:\$[{(]|\$[A-Za-z_][A-Za-z_.:]*$|\$[A-Z_\d]+$|\{\{|[#%]?\{[\w.\[\]'"():]*\}?$|(?:%[a-z]\W?)+$|\+.*\+$|%\w+%$|%\(|` +
	`<[^>]*>$|<[A-Za-z_-]*$|\[redacted:|\[?(?i:redacted)\]?$|[*•.…_-]*$|[xX]+$|[\w-]*(?:\.\.\.|…|\*\*\*)$|` +
	`(?:~|\.\.?)/|/[a-zU][a-z]*(?:/[\w.@-]+)*/?$|[A-Z]:\\|https?://)`)

// hashOrUUID matches identifiers that look random but are no secret unless their name says so.
var hashOrUUID = domain.LazyRegexp(`^(?:sha\d+[:-].*|[[:xdigit:]-]+)$`)

const shortestGenerated = 16

// generated reports whether s looks like a machine-made credential, whatever it is called.
func generated(s string) bool {
	const longestPlainRun = 11
	if len(s) < shortestGenerated || strings.ContainsAny(s, " \t\n") || hashOrUUID().MatchString(s) {
		return false
	}
	for i := 0; i < len(s); i++ {
		end := skip(s, i, isAlnum)
		if run := s[i:end]; len(run) > longestPlainRun && len(words(run)) > 3 && hasDigit(run) &&
			!wordy(strings.Join(words(run), " ")) && !hashOrUUID().MatchString(run) {
			return true
		}
		i = end
	}
	return false
}
