package web

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit-memory/tacit/internal/config"
)

// setting is one field of the form, bound to its place in a config.Config.
type setting struct {
	Key, Label, Help string
	// Kind picks the control: switch, number, text, secret, lines or choice.
	Kind    string
	Choices []string
	// Value is what the form shows. Overridden says that the environment outranks the file.
	Value      string
	Overridden bool
	set        func(string) error
}

type settingGroup struct {
	Name     string
	Settings []setting
}

func control[T any](kind string, field *T, shown string, parse func(string) (T, error)) setting {
	return setting{Kind: kind, Value: shown, set: func(text string) (err error) {
		*field, err = parse(strings.TrimSpace(text))
		return err
	}}
}

func (s setting) named(key, label, help string) setting {
	s.Key, s.Label, s.Help = key, label, help
	return s
}

// Variable names the variable that overrides the setting.
func (s setting) Variable() string {
	return "TACIT_" + strings.ToUpper(strings.ReplaceAll(s.Key, ".", "_"))
}

func asIs(text string) (string, error) { return text, nil }

func plain(field *string) setting { return control("text", field, *field, asIs) }

func choice(field *string, choices ...string) setting {
	s := control("choice", field, *field, asIs)
	s.Choices = choices
	return s
}

func toggle(field *bool) setting {
	return control("switch", field, strconv.FormatBool(*field), strconv.ParseBool)
}

func whole(field *int) setting { return control("number", field, strconv.Itoa(*field), strconv.Atoi) }

func decimal(field *float64) setting {
	return control("number", field, strconv.FormatFloat(*field, 'f', -1, 64), func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

func span(field *config.Duration) setting {
	shown := field.String()
	for _, zeros := range []string{"m0s", "h0m"} { // "30m0s" reads better as "30m"
		if strings.HasSuffix(shown, zeros) {
			shown = shown[:len(shown)-2]
		}
	}
	return control("text", &field.Duration, shown, config.ParseDuration)
}

func lines(field *[]string) setting {
	return control("lines", field, strings.Join(*field, "\n"), func(text string) (all []string, _ error) {
		for line := range strings.Lines(text) {
			all = append(all, strings.TrimSpace(line))
		}
		return slices.DeleteFunc(all, func(line string) bool { return line == "" }), nil
	})
}

const hidden = "••••"

// hiddenText can be replaced or emptied, and never read.
func hiddenText(field *string) setting {
	if *field == "" {
		return control("secret", field, "", unhidden)
	}
	return control("secret", field, hidden, unhidden)
}

// endpoint hides the parts of a URL that can hold a key.
func endpoint(field *string) setting {
	shown := hidden
	if u, err := url.Parse(*field); err == nil && u.Opaque == "" {
		shown = (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
		if u.User != nil {
			shown = strings.Replace(shown, "//", "//"+hidden+"@", 1)
		}
		if u.RawQuery != "" {
			shown += "?" + hidden
		}
	}
	return control("text", field, shown, unhidden)
}

func unhidden(text string) (string, error) {
	if strings.Contains(text, "•") {
		return "", errHidden
	}
	return text, nil
}

var errHidden = errors.New("part of it is hidden, so type it anew in full")
