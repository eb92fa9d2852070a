package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strconv"
	"strings"

	"github.com/caarlos0/env/v11"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Load returns the defaults, overridden by the file at path if there is one, and then by environ.
func Load(path string, environ []string) (Config, error) {
	text, err := readSettings(path)
	if err != nil {
		return Config{}, err
	}
	cfg, err := decode(text)
	if err != nil {
		return cfg, fmt.Errorf("%s: %w", path, err)
	}
	if err := cfg.override(environ); err != nil {
		return cfg, err
	}
	cfg.LLM.tidy()
	if err := cfg.validate(); err != nil {
		return cfg, fmt.Errorf("check %s and the TACIT_ variables: %w", path, err)
	}
	return cfg, nil
}

// override takes the variables one at a time, so that a mistake is named. It quotes no value, which may be a key.
func (c *Config) override(environ []string) error {
	// The library's own parser stops at 32 bits, which a large team's tokens pass.
	parsers := map[reflect.Type]env.ParserFunc{reflect.TypeFor[int](): func(text string) (any, error) { return strconv.Atoi(text) }}
	for name, value := range env.ToMap(environ) {
		if !strings.HasPrefix(name, "TACIT_") || name == "TACIT_HOME" || value == "" {
			continue
		}
		err := env.ParseWithOptions(c, env.Options{
			Environment: map[string]string{name: value}, Prefix: "TACIT_", TagName: "env", UseFieldNameByDefault: true, FuncMap: parsers,
		})
		if wrong, ok := errors.AsType[env.ParseError](err); ok {
			return fmt.Errorf("%s takes %s", name, valuesOf(wrong.Type.String()))
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// valuesOf says in words what a setting of a Go type takes.
func valuesOf(goType string) string {
	return cmp.Or(map[string]string{
		"bool": "true or false", "int": "a whole number", "float64": "a number", "string": "text in quotes",
		"[]string": `a list, as in ["a", "b"]`, "map[string]string": "names with values, as in a:b,c:d or a table", "config.Duration": spans,
	}[goType], "a table")
}

// readSettings takes a file that is not there for an empty one.
func readSettings(path string) ([]byte, error) {
	text, err := readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read settings: %w", err)
	}
	return text, nil
}

// readText returns a file as UTF-8 without a byte order mark.
func readText(path string) ([]byte, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, err
}

// expandHome spells out a leading ~.
func expandHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(path, "~"); ok && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return path
}

// decode names the line of a mistake without quoting it, since the line may hold a key.
func decode(text []byte) (Config, error) {
	cfg := Default()
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&cfg)
	cfg.LLM.tidy()
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return cfg, fmt.Errorf("line %d: there is no setting %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		if _, goType, mistyped := strings.Cut(err.Error(), " of type "); mistyped {
			return cfg, fmt.Errorf("line %d: this setting takes %s", line, valuesOf(goType))
		}
		why := strings.TrimPrefix(err.Error(), "toml: ")
		if strings.HasSuffix(why, "at start of value") {
			why = `the value cannot be read; text goes in straight quotes, as in "30m"`
		}
		return cfg, fmt.Errorf("line %d: %s", line, why)
	}
	if err != nil {
		return cfg, fmt.Errorf("line %d: %w", lineOf(err, text), err)
	}
	return cfg, nil
}

// lineOf finds where a mistake lies that the library gives no place, such as a bare number for a time span.
func lineOf(mistake error, text []byte) (number int) {
	end := 0
	for line := range bytes.Lines(text) {
		number, end = number+1, end+len(line)
		if err := toml.Unmarshal(text[:end], new(Config)); err != nil && err.Error() == mistake.Error() {
			break
		}
	}
	return number
}
