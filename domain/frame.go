package domain

// Frame wraps text that Tacit injects in a tag that nothing in the text can close.
// The tag starts with "tacit-", which is how the readers know not to learn from it.
func Frame(tag, text string) string {
	return "<" + tag + ">\n" + Unframed(text) + "\n</" + tag + ">"
}
