package domain

import "strings"

// Frame wraps text that Tacit injects in a tag that nothing in the text can close.
// The tag starts with "tacit-", which is how the readers know not to learn from it.
func Frame(tag, text string) string {
	return "<" + tag + ">\n" + Unframed(text) + "\n</" + tag + ">"
}

var frameTag = LazyRegexp(`(?i)<(\s*/|\s*(?:tacit|system))`)

// Unframed keeps text from closing the frame that it is put in, or opening one like it.
func Unframed(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	return frameTag().ReplaceAllString(text, "‹$1")
}
