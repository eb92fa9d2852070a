package redact

import (
	_ "embed"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
)

//go:generate go run ./gen github.com/betterleaks/betterleaks@v1.10.1
//go:embed vendors.jsonl
var vendors string

const (
	maxMatchBytes = 16 << 10
	maxLeadBytes  = 96 // of a match, before its keyword
)

// format is a secret that a regular expression describes.
type format struct {
	kind     string
	keywords []string
	// expr matches from a keyword, or from the start of the word that holds one.
	expr string
	// group is the part of the match that is secret; 0 is all of it.
	group int
	// spare reports whether the would-be secret is harmless, given the part of the match before it.
	spare func(lead, value string) bool
}

// generalFormats covers what belongs to no vendor, and the best-known prefixes at any length,
// since a key that was cut short or whose format has since grown is still a key.
func generalFormats() []format {
	const unquoted = `\s"'\x60<>`
	ifWordy := func(_, value string) bool { return wordy(value) }
	ifStandIn := func(_, value string) bool { return standIn().MatchString(value) }
	never := func(_, _ string) bool { return false }
	return []format{
		{"api-key", []string{"sk-"}, `\bsk-[\w-]{16,}`, 0, func(_, value string) bool {
			return wordy(value) && value == strings.ToLower(value) && !strings.HasPrefix(value, "sk-ant-") &&
				!strings.HasPrefix(value, "sk-proj-")
		}},
		{"api-key", []string{"sk_", "rk_", "whsec_"}, `\b(?:[sr]k_(?:live|test)|whsec)_[[:alnum:]]{10,}`, 0, never},
		{"api-key", []string{"hf_", "npm_", "gsk_", "xai-"}, `\b(?:hf_|npm_|gsk_|xai-)[[:alnum:]]{24,}`, 0, ifWordy},
		{"gcp-api-key", []string{"aiza"}, `\bAIza[\w-]{20,}`, 0, never},
		{"gcp-access-token", []string{"ya29.", "gocspx-"}, `\b(?:ya29\.[\w.-]{20,}|GOCSPX-[\w-]{16,})`, 0, never},
		{"github-token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"},
			`gh[pousr]_[[:alnum:]]{16,}|github_pat_[[:alnum:]]{16}\w*`, 0, never},
		{"gitlab-token", []string{"glpat-"}, `glpat-[\w-]{12,}`, 0, never},
		{"slack-token", []string{"xox"}, `\bxox[abeprs]-[\w-]{10,}`, 0, func(_, value string) bool {
			return wordy(value[4:]) && value == strings.ToLower(value)
		}},
		{"webhook", []string{"hooks.slack.com/", "/api/webhooks/"},
			`(?:hooks\.slack\.com/services|/api/webhooks)/([A-Z\d]{8,}/[\w/-]{16,})`, 1, never},
		{"aws-access-key", []string{"akia", "asia"}, `\b(?:AKIA[A-Z\d]{16,}|ASIA[A-Z\d]{16}\b)`, 0, never},
		{"aws-secret-key", []string{"akia", "asia"}, `\bA[KS]IA[A-Z\d]{16}[\s,:;"'|]{1,8}([A-Za-z\d/+]{40})(?:[^\w/+]|$)`, 1, never},
		{"jwt", []string{"eyj"}, `\beyJ[\w-]{8,}={0,2}\.[\w-]{2,}={0,2}(?:\.[\w-]+)*`, 0, never},
		{"token", []string{"bearer"}, `(?i)\bbearer[ \t]+([\w~+/-][\w.~+/-]{6,}[\w~+/-]=*)`, 1, ifWordy},
		{"token", []string{"authorization"},
			`(?i)authorization[\\"'\]]*[ \t]*[:=,][ \t\\"'\x60]*(?:bearer|basic|token|apikey|bot)[ \t]+([\w.~+/-]{8,}=*)`, 1, ifStandIn},
		{"cookie", []string{"cookie:"}, `(?i)cookie: [^\n"']{0,200}?(?:session|sid|auth)[\w.-]{0,20}=([\w%.+/=-]{12,})`, 1, ifWordy},
		{"password", []string{"://"}, `://[^/:\[` + unquoted + `]*:([^/` + unquoted + `]+)@[\w\[${]`, 1, ifPortOrStandIn},
		{"password", []string{"://"}, `://[\w.-]*:([^/@` + unquoted + `]+/[^@:` + unquoted + `]{0,64})@\w`, 1, ifPortOrStandIn},
		{"password", []string{"@tcp("}, `:([\w.-]+)@tcp\(`, 1, ifStandIn},
		{"token", []string{"://"}, `://([\w-]{20,}):?@\w`, 1, ifWordy},
		{"password", []string{"curl "}, `curl (?:(?:[^\n]|\\\n){0,200}? )?(?:-u ?|--user[ =])["']?[^:` + unquoted + `]*:([^` + unquoted + `]+)`, 1, ifStandIn},
		{"password", []string{"mysql", "sshpass"}, `(?:mysql\w* (?:[^\n|;&]{0,120}? )?-p|sshpass -p ?)["']?([^` + unquoted + `]+)`, 1, ifStandIn},
	}
}

var port = domain.LazyRegexp(`^(?:\d{1,5}|\$\w+|\{\w+\})[/?#,]`)

func ifPortOrStandIn(_, value string) bool {
	return port().MatchString(value) || standIn().MatchString(value)
}

// namesIdentifier matches a name, such as sentry_commit, whose value only looks like the vendor's key.
var namesIdentifier = domain.LazyRegexp(`(?i)[^a-z](?:(?:uu)?id|sha\d*|hash|commit|checksum|digest|rev|revision|release|version)[^a-z]*$`)

func vendorFormats() []format {
	spare := func(lead, value string) bool {
		return wordy(value) || namesIdentifier().MatchString(lead)
	}
	var formats []format
	for line := range strings.Lines(vendors) {
		field := gjson.GetMany(line, "kind", "keywords", "expr", "group")
		f := format{kind: field[0].Str, expr: field[2].Str, group: int(field[3].Int()), spare: spare}
		for _, keyword := range field[1].Array() {
			f.keywords = append(f.keywords, keyword.Str)
		}
		formats = append(formats, f)
	}
	return formats
}

func (f format) rule() rule {
	// The match may begin one byte in, so that \b sees what stands before it.
	re := domain.LazyRegexp(`^(?s:.)??(` + f.expr + `)`)
	matchAt := func(text string, at int) (secret, bool) {
		if at > 0 && !endsInEscape(text[:at]) {
			at--
		}
		window := text[at:min(len(text), at+maxMatchBytes)]
		m := re().FindStringSubmatchIndex(window)
		if m == nil {
			return secret{}, false
		}
		start, end := m[2*f.group+2], m[2*f.group+3]
		if start < 0 || f.spare(window[m[2]:start], window[start:end]) {
			return secret{}, false
		}
		// A key longer than its format says must leave no tail.
		return secret{at + start, skip(text, at+end, isName), f.kind}, true
	}
	return rule{keywords: f.keywords, find: func(text string, at int) (secret, bool) {
		found, ok := matchAt(text, at)
		if word := skipBack(text, at, maxLeadBytes, isDotted); !ok && word < at {
			return matchAt(text, word)
		}
		return found, ok
	}}
}

// endsInEscape reports whether s ends in \n, %20, a colour code or the like: these end in a letter
// or digit, yet a new word starts after them.
func endsInEscape(s string) bool {
	n := len(s)
	colour := skipBack(s, n-1, len("38;2;255;255;255"), func(c byte) bool { return isDigit(c) || c == ';' })
	return n >= 2 && s[n-2] == '\\' || n >= 3 && s[n-3] == '%' || s[n-1] == 'm' && colour > 0 && s[colour-1] == '['
}
