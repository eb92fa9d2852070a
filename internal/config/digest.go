package config

import "errors"

// Digest is a domain.DigestSize as it is written.
type Digest struct {
	PromptChars   int `toml:"prompt_chars"`
	AnswerChars   int `toml:"answer_chars"`
	Calls         int `toml:"calls"`
	ArgumentChars int `toml:"argument_chars"`
}

// The upper bounds keep one digest well within a request to a team's server.
func (d Digest) validate() error {
	return errors.Join(
		between("digest.prompt_chars", d.PromptChars, 1, 20_000),
		between("digest.answer_chars", d.AnswerChars, 1, 20_000),
		between("digest.calls", d.Calls, 0, 200),
		between("digest.argument_chars", d.ArgumentChars, 0, 5000),
	)
}
