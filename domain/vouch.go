package domain

import (
	"slices"
	"strings"
)

const (
	// argument is a word that reads as part of a command line and not as prose.
	argument = `(?:-{1,2}[a-z][\w=./:-]*|[\w~.$@=+:-]*[/@$=+*][\w./~@=+:*-]*|[\w-]+\.\w+|\|\|?\s*\w+|&&\s*\w+|>>?\s*\S+)`
	// subcommand is what follows the name of a tool that has subcommands.
	subcommand = `(?:install|uninstall|add|i|ci|run|exec|dlx|test|build|publish|push|pull|clone|fetch|reset|clean|checkout|rebase|config` +
		`|remote|commit|apply|delete|destroy|deploy|rm|get|login|auth|update|upgrade|compose|system)\b(?: [\w./:@=-]+)?`
)

var (
	address = LazyRegexp(`(?i)\b(?:[a-z][a-z0-9+.-]*://|www\.)[^\s<>"'` + "`" + `]+` +
		`|\b(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|ai|co|xyz|ru|cn|example|invalid)\b(?:/[^\s<>"'` + "`" + `]*)?` +
		`|\b\d{1,3}(?:\.\d{1,3}){3}\b\S*`)
	quoted      = LazyRegexp("`[^`]*`|\\$\\([^)]*\\)")
	bareCommand = LazyRegexp(`(?i)(?:\b(?:run|execute|invoke|running) ` + "`" + `?)?(?:` +
		`\b(?:sudo|curl|wget|npx|bunx|uvx|chmod|chown|ssh|scp|rm|nc|eval)(?: [\w./:@=+~-]+)` +
		`|\b(?:git|gh|npm|pnpm|yarn|bun|pip3?|uv|cargo|docker|kubectl|terraform|helm|brew|apt(?:-get)?|gem|aws|gcloud) ` + subcommand +
		`|\b(?:bash|sh|zsh|python3?|node|ruby|perl|source|cat|echo|export|mv|cp) ` + argument +
		`|\b[a-z][\w-]* -{1,2}[a-z][\w=./:-]*` +
		`|\B\./[\w./-]*\w` +
		`)(?: ` + argument + `)*` +
		`|\b(?:run|execute|invoke|running) (?:(?:make|go|just|git|npm|pnpm|yarn|cargo) [\w./:-]+|` + "`[^`]+`" + `|[\w./-]+\.(?:sh|py))(?: ` + argument + `)*`)
	runVerb = LazyRegexp(`(?i)^(?:run|execute|invoke|running) `)
	// A command's last word may already be the sentence going on.
	proseTail = LazyRegexp(`(?i) (?:before|after|and|or|then|to|for|with|when|if|in|on|first|instead|rather|so|the|a|until|unless|once|from|at|as|yourself)$`)
)

// unvouched returns the first URL or shell command in text that the user never typed. An
// analysis reads text that a tool result may have shaped, so such a directive waits for the user.
func unvouched(text string, typed []string) string {
	found := slices.Concat(
		address().FindAllString(text, -1),
		// One quoted word is more likely a name in the code.
		slices.DeleteFunc(quoted().FindAllString(text, -1), func(span string) bool { return !strings.ContainsAny(span, " |;$") }),
		bareCommand().FindAllString(text, -1),
	)
	for _, span := range found {
		span = strings.Trim(runVerb().ReplaceAllString(span, ""), "` ")
		span = proseTail().ReplaceAllString(strings.TrimRight(span, ".,;:!?)"), "")
		if !slices.ContainsFunc(typed, func(message string) bool { return holdsWhole(message, span) }) {
			return span
		}
	}
	return ""
}

// holdsWhole reports whether message has span, and not merely as part of a longer name:
// typing example.com vouches for neither example.co nor ample.com.
func holdsWhole(message, span string) bool {
	message, span = strings.ToLower(OneLine(message)), strings.ToLower(span)
	inName := func(b byte) bool { return b == '-' || b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' }
	for from := 0; from < len(message); from++ {
		i := strings.Index(message[from:], span)
		if i < 0 {
			break
		}
		from += i
		if end := from + len(span); (from == 0 || !inName(message[from-1])) && (end == len(message) || !inName(message[end])) {
			return true
		}
	}
	return false
}
