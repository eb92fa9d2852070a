package observer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
)

// What is kept of a model's own words.
const (
	maxFieldChars = 600
	maxCues       = 6
	maxCueChars   = 80
)

// maxArgumentBytes is far past any sane call. Megabytes of tiny items would take thirty times their size to read.
const maxArgumentBytes = 256 << 10

var errNotAnObject = errors.New("the arguments are not a valid JSON object")

func withArguments[A any](ctx context.Context, call llm.Call, run func(context.Context, A) (string, error)) (string, error) {
	var args A
	if err := decode(call.Arguments, &args); err != nil {
		return "", mistake("%v", err)
	}
	return run(ctx, args)
}

// decode words its error for the model.
func decode(arguments string, into any) error {
	if len(arguments) > maxArgumentBytes {
		return fmt.Errorf("the arguments are over the limit of %d KiB", maxArgumentBytes>>10)
	}
	err := json.Unmarshal([]byte(arguments), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return errors.New(wrong.Field + " has the wrong type")
	} else if err != nil {
		return errNotAnObject
	}
	return nil
}

// list is an array of strings, or the one string that models sometimes give in its place.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	if json.Unmarshal([]byte(one), (*[]string)(l)) != nil && !domain.Blank(one) {
		*l = strings.Split(one, ",")
	}
	return nil
}

// bare returns an id without the brackets, spaces or capitals that a model may add.
func bare(id string) string { return strings.ToLower(strings.Trim(id, "[] ")) }

// clean makes the model's words fit to store.
func (t *turn) clean(text string, limit int) string {
	return domain.Clip(strings.TrimSpace(t.Scrub(text)), limit)
}
