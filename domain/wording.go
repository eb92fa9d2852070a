package domain

import (
	"slices"
	"strings"
	"unicode"
)

// Shorten cuts text to at most maxWords words and maxChars characters: after the last
// whole sentence that fits, or else after the last whole word. If no letter is left, nothing is.
func Shorten(text string, maxWords, maxChars int) string {
	if text = shorten(OneLine(strings.Map(printable, text)), maxWords, maxChars); strings.ContainsFunc(text, unicode.IsLetter) {
		return text
	}
	return ""
}

func shorten(text string, maxWords, maxChars int) string {
	words := strings.Fields(text)
	head := Cut(strings.Join(words[:min(len(words), maxWords)], " "), maxChars)
	if head == text {
		return text
	}
	var sentence, word int
	var previous rune
	for i, r := range text {
		if i > len(head) {
			break
		}
		if r == ' ' || unspaced(previous) || unspaced(r) {
			word = i
		}
		if r == ' ' && strings.ContainsRune(".!?", previous) && !abbreviated(text[:i]) || strings.ContainsRune("。！？", previous) {
			sentence = i
		}
		previous = r
	}
	if sentence > 0 {
		return text[:sentence]
	}
	return strings.TrimRight(text[:word], " ,;:，、；：")
}

// printable drops what could hide words from the user who reads a directive.
func printable(r rune) rune {
	if unicode.IsGraphic(r) || unicode.IsSpace(r) {
		return r
	}
	return -1
}

func abbreviated(s string) bool {
	return strings.HasSuffix(s, "e.g.") || strings.HasSuffix(s, "i.e.") || strings.HasSuffix(s, " vs.")
}

// unspaced reports whether r belongs to a script that puts no spaces between words.
func unspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// tokens returns the distinct normalised words of s; each character of an unspaced script is one.
func tokens(s string) []string {
	var spaced strings.Builder
	for _, r := range Normalise(strings.ReplaceAll(s, "`", " ")) {
		if unspaced(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return slices.Compact(slices.Sorted(strings.FieldsSeq(spaced.String())))
}

// overlap is the share of a new directive's tokens that an ended one has too. Padding
// does not disguise the ended one, unless that is too short to be told from common words.
func overlap(fresh, ended string) float64 {
	const distinctive = 6
	a, b := tokens(fresh), tokens(ended)
	shared := 0
	for _, token := range a {
		if slices.Contains(b, token) {
			shared++
		}
	}
	return rate(shared, min(len(a), max(len(b), distinctive)))
}

var (
	asking = LazyRegexp(`(?i)\bask\b|\bby asking\b|\bclarifying questions?\b|\b(prompt|consult|question) the user\b` +
		`|\b(check|confirm|clarify|verify|agree)\b[^.;]*\bwith (the user|me|them)\b|\bhave the user\b` +
		`|\b(request|seek|get|obtain|await|wait for|require)s? ((the user's|my|their|user|explicit|a) )*(clarification|confirmation|approval|permission|go-ahead)\b` +
		`|询问|(?:向|跟|和|与)用户确认|问用户|请用户`)
	notAsking = LazyRegexp(`(?i)(\b(never|not|don['’]t|without|instead of|rather than|avoid|no need to|stop)( \w+){0,3} |(不要|无需|不必|避免|而不是|别)[^，。]{0,4})$` +
		`|\b(user|users|they|I)( \w+ly)? $`)
	lastResort = LazyRegexp(`(?i)\bonly (if|when|after|as a last)\b`)
	// No amount of looking around tells the agent whether it may do these.
	irreversible = LazyRegexp(`(?i)\bbefore (you |any |running |an? )*(delet|remov|drop|overwrit|force|push|commit|merg|deploy|publish|destructive|irreversible)`)
	openQuestion = LazyRegexp(`(?i)\b(which|what|where|how|clarif\w*)\b`)
)

// asksUser reports whether text has the agent ask the user for what it could find out itself.
func asksUser(text string) bool {
	if irreversible().MatchString(text) && !openQuestion().MatchString(text) {
		return false
	}
	for _, at := range asking().FindAllStringIndex(text, -1) {
		clauses := strings.Split(text[:at[0]], " but ")
		if !notAsking().MatchString(clauses[len(clauses)-1]) && !lastResort().MatchString(text[at[0]:]) {
			return true
		}
	}
	return false
}

var (
	filePath = LazyRegexp(`(?i)(?:^|[^\w./~-])(?:(?:\.{1,2}|~)?/[\w.-]+` + // ./run, /srv
		`|(?:src|apps?|lib|libs|internal|pkg|cmd|packages|services|scripts|docs|tests|config|components|server|web|frontend|backend)/[\w.-]` +
		`|[\w.-]+/(?:[^\w]|$)|[\w.-]+/[\w./-]*\w\.[a-z]{1,5}\b|[\w.-]+/[\w.-]+/[\w./-]*[_-])`)
	fileName = LazyRegexp(`(?i)[\w.-]+\.(go|py|rs|rb|js|jsx|mjs|ts|tsx|java|kt|swift|c|h|cc|cpp|cs|php|sh|sql|vue|css|html|md|json|ya?ml|toml|ini)\b`)
	// Names that belong to no one project.
	commonName = LazyRegexp(`(?i)^((readme|changelog|contributing|claude|agents|gemini)\.md|(package|tsconfig)\.json` +
		`|(cargo|pyproject)\.toml|(node|next|nuxt|vue|react|three|d3|express)\.js)$`)
)

// namesPath reports whether text names a file or folder of some one project.
func namesPath(text string) bool {
	text = strings.ReplaceAll(address().ReplaceAllString(text, " "), "./...", " ")
	return filePath().MatchString(text) ||
		slices.ContainsFunc(fileName().FindAllString(text, -1), func(name string) bool { return !commonName().MatchString(name) })
}
