package agent

import (
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// Clients wrap what they add to a human's message in tags. The text inside the first kind is
// worth keeping as context; that inside the second is the client talking to the model.
const (
	quotedTags = `pasted_content|ide_selection|bash-stdout|bash-stderr`
	clientTags = `system[-_]reminder|system[-_]instruction|ide_(?:opened_file|diagnostics)|hook_context|` +
		`(?:user-prompt-submit|session-start)-hook|local-command-(?:stdout|stderr|caveat)|` +
		`(?:task|bash|agent|subagent)[-_]notification|teammate-message|environment_context`
)

var (
	wrapper = domain.LazyRegexp(`^<(?:(` + quotedTags + `)|(` + clientTags + `))(?:\s[^<>]*)?>`)
	command = domain.LazyRegexp(`^/[\w:-]+(\s|$)`)
)

// TypedWords returns the part of a message that the human typed.
func TypedWords(message string) string {
	words, _ := separate(withoutInjections(printable(message)))
	return words
}

// IsCommand reports whether a message is a slash command. A path is none.
func IsCommand(message string) bool { return command().MatchString(message) }

// separate takes a message apart into the human's own words and what was pasted or selected.
// A wrapper that never closes runs to the end, unless it stands within a line, where a human may have named it.
func separate(message string) (words string, pasted []string) {
	var typed strings.Builder
	unclosed, plainly := map[string]bool{}, false
	for {
		i := strings.IndexByte(message, '<')
		if i < 0 {
			return strings.TrimSpace(typed.String() + message), pasted
		}
		typed.WriteString(message[:i])
		message = message[i:]
		tag := wrapperAt(message)
		if tag == nil || unclosed[tag[1]+tag[2]] {
			typed.WriteByte('<')
			message = message[1:]
			continue
		}
		name := tag[1] + tag[2]
		// A paste's closing tag repeats its id, so that a tag within the paste does not end it.
		closing := "</" + tag[0][1:]
		if plainly = plainly || name == "pasted_content" && !strings.Contains(message, closing); plainly || name != "pasted_content" {
			closing = "</" + name + ">"
		}
		inside, after, closed := strings.Cut(message[len(tag[0]):], closing)
		if !closed && tag[1] == "" && typed.Len() > 0 && !strings.HasSuffix(typed.String(), "\n") {
			unclosed[name] = true
			continue
		}
		if inside = strings.TrimSpace(inside); tag[1] != "" && inside != "" {
			pasted = append(pasted, inside)
		}
		message = after
	}
}

// wrapperAt matches the wrapper that message starts with, and spares other brackets the regular expression.
func wrapperAt(message string) []string {
	const longestTag = 300
	tag := message[:min(len(message), longestTag)]
	if end := strings.IndexAny(tag[1:], "<>"); end >= 0 && tag[1+end] == '>' {
		return wrapper().FindStringSubmatch(tag[:end+len("<>")])
	}
	return nil
}
