package agent

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/araddon/dateparse"
	fast "github.com/goccy/go-json"
	"github.com/tidwall/gjson"
)

// Decode reads a record into a struct. A field of another type is left out, as an unknown one is,
// since a new kind of record may reuse a name.
func Decode(record []byte, into any) error {
	if fast.Unmarshal(record, into) == nil {
		return nil
	}
	// Only the standard decoder carries on past such a field.
	err := json.Unmarshal(record, into)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return nil
	}
	return err
}

// Raw is a JSON value whose type varies from record to record.
type Raw string

// UnmarshalJSON implements json.Unmarshaler.
func (r *Raw) UnmarshalJSON(data []byte) error {
	if *r = Raw(data); *r == "null" {
		*r = ""
	}
	return nil
}

// Get returns the value at a gjson path.
func (r Raw) Get(path string) gjson.Result { return gjson.Get(string(r), path) }

// Text is TextOf the value.
func (r Raw) Text() string { return TextOf(gjson.Parse(string(r))) }

// TextOf returns a string as it is, and of a list of content blocks their texts, a line apart.
func TextOf(content gjson.Result) string {
	var texts []string
	for _, block := range content.Array() {
		if block.IsObject() {
			block = block.Get("text")
		}
		if block.Str != "" {
			texts = append(texts, block.Str)
		}
	}
	return strings.Join(texts, "\n")
}

// Time returns the time that the value spells, or zero.
func (r Raw) Time() time.Time {
	spelled := strings.Trim(string(r), `"`)
	at, err := time.Parse(time.RFC3339, spelled)
	if err != nil && spelled != "" && len(spelled) < 100 {
		at, _ = dateparse.ParseIn(strings.ToUpper(spelled), time.UTC)
	}
	if at.UTC().Year() > 9999 || at.Year() < 1970 {
		return time.Time{}
	}
	return at
}
