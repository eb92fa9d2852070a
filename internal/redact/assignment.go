package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
)

const (
	maxNameBytes = 64
	judgedBytes  = 48
)

// operator matches what joins a name to its value. Its group holds the sign of a real assignment.
var operator = domain.LazyRegexp(`^(?:` +
	`(?::? [\w&]{3,12} (=)|(?:\\*["'\x60]\]?|\*\*)?[ \t]*(:=|=>|\?=|[:=：]))(?:\*\* )?[ \t]*` + // x: str = …, ["x"] = …, x: …
	`|["']?,?\s+"?value"?[:=][ \t]*` + // a name and value pair, as in Kubernetes
	`|["'], ?|>|(?: is|是|为):? ?| +)`) // Setenv("x", …), <x>…, "x is …", --x …

// assignment is a value as it stands after a name.
type assignment struct {
	name     string
	operator string // with the space around it
	sign     string // = or : or the like; empty when the value merely follows the name
	value    string
	quoted   bool
	inQuery  bool   // of a URL or a connection string
	rest     string // the text after the value
}

// assignmentRule finds the literal value of a name such as DB_PASSWORD, in code, configuration,
// URLs, command lines and prose.
func assignmentRule() rule {
	return rule{keywords: nameKeywords(), find: func(text string, at int) (secret, bool) {
		start, end := skipBack(text, at, maxNameBytes, isName), skip(text, at, isName)
		name := text[start:end]
		if text[at] >= utf8.RuneSelf {
			name, end = "password", at+len("密码")
		}
		if !mayAssign(text[end:]) {
			return secret{}, false
		}
		kind, p := judgeName(name)
		if p == faint && start > 0 && text[start-1] == ' ' { // "API key" in prose
			kind, p = judgeName(text[skipBack(text, start-1, maxNameBytes, isLetter):end])
			p = min(p, likely)
		}
		if p == none {
			return secret{}, false
		}
		m := operator().FindStringSubmatch(text[end:min(len(text), end+maxNameBytes)])
		if m == nil {
			return secret{}, false
		}
		a := assignment{name: name, operator: m[0], sign: m[1] + m[2]}
		a.inQuery = start > 0 && strings.ContainsRune("?&;", rune(text[start-1]))
		// The start of a bare value is enough to judge by, and spares reading a long line once for each name in it.
		if a.readValue(text, end+len(m[0]), judgedBytes); !a.secret(p) {
			return secret{}, false
		}
		valueStart := a.readValue(text, end+len(m[0]), len(text))
		return secret{valueStart, valueStart + len(a.value), kind}, true
	}}
}

// mayAssign turns away, without a regular expression, most mentions of a name in code.
func mayAssign(after string) bool {
	return after != "" && !strings.ContainsRune("().,;/[]{}", rune(after[0]))
}

// readValue reads the value at i, at most bareLimit bytes of it unless it is quoted, and returns where it starts.
func (a *assignment) readValue(text string, i, bareLimit int) int {
	if q := skip(text, i, func(c byte) bool { return c == '\\' }); q < len(text) && strings.ContainsRune("\"'`", rune(text[q])) {
		quote := text[i : q+1] // with its backslashes, if the text is itself inside a string
		i = q + 1
		for end := i; end < min(len(text), i+maxMatchBytes) && text[end] != '\n'; end++ {
			if strings.HasPrefix(text[end:], quote) {
				a.value, a.quoted, a.rest = text[i:end], true, text[end:]
				return i
			}
			if text[end] == '\\' {
				end++
			}
		}
	}
	end := i
	for end < len(text) && end-i < bareLimit {
		r, size := utf8.DecodeRuneInString(text[end:])
		if endsValue(r) || a.inQuery && (r == '&' || r == ';' || r == ')') || strings.HasPrefix(text[end:], `\n`) {
			break
		}
		end += size
	}
	a.value = strings.TrimRight(text[i:end], `.,;:)}\`)
	a.rest = text[i+len(a.value):]
	return i
}

// endsValue reports whether r ends a bare value. Scripts that put no space between words do.
func endsValue(r rune) bool {
	if r >= utf8.RuneSelf {
		return !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Sc)
	}
	return r <= ' ' || r == '"' || r == '\'' || r == '`' || r == '<'
}

var (
	// expression matches a bare value that is computed: a call, an index, a field or a type.
	expression = domain.LazyRegexp(`^[&*!@]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$]\w*)*(?:!?[(\[{][\w$.,:&*()\[\]-]*|[(\[].*[(\[].*)$|` +
		`^[&*!]?[A-Za-z_$]\w{0,23}(?:(?:\??\.|::|->)[A-Za-z_$][A-Za-z_]*\d{0,3})+!?$|^[=(\[{|>]|^//|^[^,]{0,3},\w+:|^[&*!][A-Za-z_]+$`)
	// lookup matches the little code that is written as name=value.
	lookup = domain.LazyRegexp(`[(\[]$|\benv(?:iron)?\.|^[={>]|^[^,]{0,3},\w+[:=]`)
	// variable matches an identifier that a programmer would choose.
	variable = domain.LazyRegexp(`^[A-Za-z_]+\d{0,2}$`)
)

func (a *assignment) secret(p promise) bool {
	environment := a.name == strings.ToUpper(a.name)
	switch {
	case a.value == "", a.name == "PASS" && a.sign == ":": // a test's result
		return false
	case a.sign == "":
		return a.value[0] != '-' && a.unsigned(p, environment).keeps(a.value) && (a.quoted || !expression().MatchString(a.value))
	case a.quoted && environment && a.operator == "=" && p == certain && strings.TrimSpace(a.value) == a.value:
		return !standIn().MatchString(a.value) && !isKeyword(a.value)
	case a.operator == "=" && (environment || !a.quoted && !a.isArgument()):
		return a.inSetting(p).keeps(a.value) && (a.quoted || !lookup().MatchString(a.value))
	}
	return p.keeps(a.value) && (a.quoted || !a.readsAsCode(environment))
}

// isArgument reports whether a bare name=value looks like part of a call.
func (a *assignment) isArgument() bool {
	return strings.HasPrefix(a.rest, ",") || strings.HasPrefix(a.rest, ")") ||
		strings.HasSuffix(a.value, "."+a.name) || a.value == a.name
}

// inSetting strengthens p for name=value in a shell, a URL or a configuration file, where a value
// is never a variable. Short values are left to be limits and modes.
func (a *assignment) inSetting(p promise) promise {
	const shortestToken, shortestKey = 8, 20
	if p == likely && len(a.value) >= shortestToken || p == faint && strings.HasSuffix(a.name, "_KEY") && len(a.value) >= shortestKey {
		return certain
	}
	return p
}

// unsigned weakens p where only a space, a comma or a word joins the value to its name.
func (a *assignment) unsigned(p promise, environment bool) promise {
	placeholder := a.value == strings.ToUpper(a.value) && wordy(a.value)
	comma := strings.Contains(a.operator, ",")
	switch {
	case strings.HasPrefix(a.name, "--") && !placeholder && (a.quoted || !comma),
		a.operator == ">" && strings.HasPrefix(a.rest, "</"+a.name),
		strings.Contains(a.operator, "value"),
		comma && a.quoted && environment && !placeholder:
		return p
	case comma || !hasDigit(a.value) || strings.Contains(a.value, " "):
	case strings.TrimSpace(a.operator) != "" && (p == certain || p == likely && len(a.value) >= shortestGenerated),
		strings.HasSuffix(strings.ToLower(a.name), "password") && len(words(a.value)) > 0:
		return likely
	}
	return min(p, faint)
}

// readsAsCode reports whether a bare value is an expression, a variable or the start of a sentence.
func (a *assignment) readsAsCode(environment bool) bool {
	if !variable().MatchString(a.value) {
		return expression().MatchString(a.value)
	}
	parts := words(a.value)
	_, p := judgeName(a.value)
	named := p > faint && !isUpper(a.value[0]) || p != none && a.sign != ":" // as in self.password = password
	if hasDigit(a.value) || len(a.value) >= shortestGenerated && !wordy(a.value) {
		return named && len(parts) > 1
	}
	next := strings.TrimLeft(a.rest, " \t")
	if next != "" && !strings.ContainsRune("\r\n#\\", rune(next[0])) {
		return true
	}
	if a.sign == ":" { // YAML
		return !environment && named && len(parts) > 1
	}
	return named || a.sign == ":=" || len(a.value) <= len("err")
}
