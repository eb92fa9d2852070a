package web

import (
	"net/url"
	"strings"
)

// request is what the user gave.
type request struct {
	// ID is the last part of the path, on a screen that shows one thing.
	ID          string
	Query, Form url.Values
}

// field returns a posted value with the line ends that the user typed, not those that a form sends.
func (r request) field(name string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(r.Form.Get(name), "\uFFFD"), "\r\n", "\n")
}

// Typed returns what the user put in a field of a form that failed, so that nothing is lost, and otherwise stored.
func (r request) Typed(name, stored string) string {
	if r.Form.Has(name) {
		return r.field(name)
	}
	return stored
}

// Failed reports whether the screen is shown because that action failed.
func (r request) Failed(action string) bool { return r.Form.Get("do") == action }

// With returns the screen's query with one value changed.
func (r request) With(name, value string) string {
	query := url.Values{name: {value}}
	for other := range r.Query {
		if other != name && r.Query.Get(other) != "" {
			query.Set(other, r.Query.Get(other))
		}
	}
	return "?" + query.Encode()
}
