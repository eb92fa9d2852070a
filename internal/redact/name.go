package redact

import (
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// promise is how strongly a name suggests that its value is secret.
type promise int

const (
	none    promise = iota
	faint           // cache_key, auth: only a value that looks generated
	likely          // token, pass: any value but plain words
	certain         // password, api_key: any literal value
)

// nameKeywords holds a part of every name that promises anything.
func nameKeywords() []string {
	return []string{"pass", "pwd", "_pw", "secret", "token", "key", "cred", "auth", "密码", "密钥"}
}

// judgeName says what a variable, key or flag of this name holds.
func judgeName(name string) (kind string, p promise) {
	if len(name) > 2*maxNameBytes {
		return "", none
	}
	parts := words(name)
	for i, word := range slices.Backward(parts) {
		before := ""
		if i > 0 {
			before = parts[i-1]
		}
		if kind, p = judgeWord(before, word); p != none {
			return kind, p.followedBy(parts[i+1:])
		}
	}
	return "", none
}

func judgeWord(before, word string) (kind string, p promise) {
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
	}
	switch {
	case endsIn("password", "passwd", "passphrase"):
		return "password", certain
	case oneOf(word, "pass pwd pw requirepass"):
		if oneOf(before, "db database admin root user smtp mail redis mysql pg postgres auth") {
			return "password", certain
		}
		return "password", likely
	case endsIn("secret"):
		return "secret", certain
	case endsIn("apikey", "secretkey", "accesskey", "privatekey"),
		word == "key" && oneOf(before, "api secret private access auth signing encryption master license account"):
		return "api-key", certain
	case endsIn("token"):
		if oneOf(before, "page next continuation sync cancel cancellation design") {
			return "", none
		}
		if oneOf(before, "api access auth refresh bearer bot session private secret") {
			return "token", certain
		}
		return "token", likely
	case word == "key" && !oneOf(before, "public pub host"),
		oneOf(word, "auth authorization credential credentials creds secrets passwords tokens keys"):
		return "secret", faint
	}
	return "", none
}

// followedBy weakens p for the words that end a name: DB_PASSWORD_PROD is a password,
// password_hint might be one, and token_id is not.
func (p promise) followedBy(rest []string) promise {
	switch {
	case len(rest) == 0, oneOf(rest[len(rest)-1], "prod production staging dev test live old new value base"):
		return p
	case oneOf(rest[len(rest)-1], "id ids hash sha digest fingerprint file path dir url uri name arn"):
		return none
	}
	return faint
}

// keeps reports whether a literal value keeps the promise.
func (p promise) keeps(value string) bool {
	const shortestToken = 6
	if p == none || standIn().MatchString(value) || isKeyword(value) {
		return false
	}
	if p == faint {
		return generated(value)
	}
	if strings.ContainsAny(value, " \n") { // a passphrase, unless it is a label or a message
		return p == certain && !label().MatchString(value)
	}
	return p == certain || len(value) >= shortestToken && (!wordy(value) || strings.Count(value, "-") >= 2)
}

var label = domain.LazyRegexp(`(?i)\b(?:pass(?:word|phrase)|secret|token|key|required|invalid|must|your|the)\b|^\s|\s$`)

// isKeyword reports whether value is a type, a constant or a state.
func isKeyword(value string) bool {
	return oneOf(strings.ToLower(value), `true false null nil none undefined yes no on off 0 1 string str bytes bool boolean
		int number any text varchar optional required await new unset set empty missing invalid expired hidden read write include
		buffer secretstr secretstring base64 sha256`)
}

func oneOf(word, list string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if candidate == word {
			return true
		}
	}
	return false
}
