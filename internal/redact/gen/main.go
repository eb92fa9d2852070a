// Command gen copies the vendor formats of a betterleaks release into the redact package.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Upstream ends a secret only at a quote, a space or a semicolon. In prose any punctuation does.
const (
	upstreamEnd = `(?:\\?['"\x60]|[\s;]|\\[nr]|$)`
	proseEnd    = `(?:\W|$)`
)

// upstreamValue is where, in a rule for `vendor_name = value`, the value begins.
const upstreamValue = `[\x60'"\s=]{0,5}(`

// unwanted names the rules that find no secret, that the package's own rules replace, or whose
// keyword is no part of their match.
const unwanted = `-id(\.\d)?$|-pub(lic)?-` +
	`|^(generic-|curl-|gcp-(service|application)|private-key|mongodb-connection)` +
	`|^(facebook-access|midtrans|salesforce-access|tableau-personal|twilio-api)`

type upstreamRule struct {
	ID, Regex, Path string
	Keywords        []string
	SecretGroup     int
	SkipReport      bool
}

type format struct {
	Kind     string   `json:"kind"`
	Keywords []string `json:"keywords"`
	Expr     string   `json:"expr"`
	Group    int      `json:"group,omitempty"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen MODULE@VERSION")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, release string) error {
	out, err := exec.CommandContext(ctx, "go", "mod", "download", "-json", release).Output()
	if err != nil {
		return fmt.Errorf("download %s: %w: %s", release, err, out)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(out, &module); err != nil {
		return fmt.Errorf("locate %s: %w", release, err)
	}
	config, configErr := os.ReadFile(filepath.Join(module.Dir, "config", "betterleaks.toml"))
	licence, licenceErr := os.ReadFile(filepath.Join(module.Dir, "LICENSE"))
	if err := errors.Join(configErr, licenceErr); err != nil {
		return err
	}
	formats, err := convert(config)
	if err != nil {
		return err
	}
	notice := fmt.Appendf(nil, "vendors.jsonl is generated from %s.\n\n%s", release, licence)
	return errors.Join(os.WriteFile("vendors.jsonl", formats, 0o600), os.WriteFile("vendors.LICENSE", notice, 0o600))
}

func convert(config []byte) ([]byte, error) {
	var upstream struct{ Rules []upstreamRule }
	if err := toml.Unmarshal(config, &upstream); err != nil {
		return nil, fmt.Errorf("read rules: %w", err)
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	skip := regexp.MustCompile(unwanted)
	for _, r := range upstream.Rules {
		if r.SkipReport || r.Path != "" || skip.MatchString(r.ID) {
			continue
		}
		f := format{Keywords: r.Keywords, Expr: strings.ReplaceAll(r.Regex, upstreamEnd, proseEnd), Group: r.SecretGroup}
		f.Kind, _, _ = strings.Cut(r.ID, ".")
		if _, value, ok := strings.Cut(f.Expr, upstreamValue); ok && startsWithAny(value, r.Keywords) {
			f.Expr = `(?i)\b(` + value // a value with a prefix of its own needs no name before it
		}
		tree, err := syntax.Parse(f.Expr, syntax.Perl)
		if err != nil {
			return nil, fmt.Errorf("rule %s: %w", r.ID, err)
		}
		if f.Group == 0 && tree.MaxCap() <= 2 { // more groups than that are the parts of one secret
			f.Group = min(tree.MaxCap(), 1)
		}
		// An upstream keyword may stand anywhere in a file; here it has to mark the match.
		if lead := leadingLiteral(tree); len(lead) >= 3 && !strings.HasPrefix(r.Keywords[0], lead) {
			f.Keywords = []string{lead}
		}
		if err := encoder.Encode(f); err != nil {
			return nil, fmt.Errorf("rule %s: %w", r.ID, err)
		}
	}
	return lines.Bytes(), nil
}

func startsWithAny(expr string, keywords []string) bool {
	plain := strings.ToLower(strings.ReplaceAll(expr, `\`, ""))
	return slices.ContainsFunc(keywords, func(keyword string) bool { return strings.HasPrefix(plain, keyword) })
}

// leadingLiteral returns, in lower case, the text that every match starts with.
func leadingLiteral(re *syntax.Regexp) string {
	switch {
	case re.Op == syntax.OpLiteral:
		return strings.ToLower(string(re.Rune))
	case re.Op == syntax.OpConcat && re.Sub[0].Op == syntax.OpWordBoundary:
		return leadingLiteral(re.Sub[1])
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture:
		return leadingLiteral(re.Sub[0])
	}
	return ""
}
