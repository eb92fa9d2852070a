package memory

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tacit-memory/tacit/domain"
)

const (
	maxLineBytes = 16 << 20
	maxIDChars   = 128
)

var errNotUTF8 = errors.New("the text is not UTF-8; save the file in that encoding")

// Draft is a card on its way in from a file.
type Draft struct {
	Line  int
	Card  domain.Card
	Links []domain.Link
}

// line is an exported card, or the least that a person would write.
type line struct {
	domain.Card
	Bucket string            `json:"bucket"`
	Fields map[string]string `json:"fields"`
	Links  []domain.Link     `json:"links"`
	Quote  string            `json:"quote"`
	Date   string            `json:"date"`
}

// ReadJSONL reads cards as JSON Lines. Its error names the first line that is wrong.
func ReadJSONL(r io.Reader) ([]Draft, error) {
	lines := bufio.NewScanner(decoded(r))
	lines.Buffer(nil, maxLineBytes)
	var drafts []Draft
	number := 0
	for lines.Scan() {
		number++
		text := bytes.Trim(lines.Bytes(), " \t\r\ufeff")
		if len(text) == 0 {
			continue
		}
		draft, err := parseLine(text)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		draft.Line = number
		drafts = append(drafts, draft)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d is over the limit of %d MiB", number+1, maxLineBytes>>20)
	}
	return drafts, lines.Err()
}

// decoded is r as UTF-8 without a byte order mark.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, encoding.BOMOverride(transform.Nop))
}

func parseLine(text []byte) (Draft, error) {
	if !utf8.Valid(text) {
		return Draft{}, errNotUTF8
	}
	var l line
	err := json.Unmarshal(text, &l)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Draft{}, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.TrimPrefix(wrong.Field, "Card."), "a card"), wrong.Value)
	} else if err != nil {
		return Draft{}, fmt.Errorf("not one JSON object: %w", err)
	}
	card := l.Card
	if card.Bucket, err = domain.ParseBucket(l.Bucket); err != nil {
		return Draft{}, err
	}
	if card.Fields, err = domain.ParseFields(l.Fields); err != nil {
		return Draft{}, err
	}
	if from, err := ParseDate(card.Fields.ValidFrom, time.UTC); err == nil {
		card.Fields.ValidFrom = from.Format(time.DateOnly)
	}
	if l.Date != "" {
		if card.RecordedAt, err = ParseDate(l.Date, time.Local); err != nil {
			return Draft{}, err
		}
	}
	if l.Quote != "" {
		role := domain.Role(cmp.Or(card.Fields.Source, string(domain.RoleUser)))
		card.Quotes = append(card.Quotes, domain.Quote{Role: role, Text: l.Quote, At: card.RecordedAt})
	}
	card.ID = strings.TrimSpace(card.ID)
	if utf8.RuneCountInString(card.ID) > maxIDChars || strings.ContainsFunc(card.ID, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return Draft{}, fmt.Errorf("an id is at most %d printable characters", maxIDChars)
	}
	return Draft{Card: card, Links: l.Links}, nil
}
