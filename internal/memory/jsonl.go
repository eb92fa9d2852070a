package memory

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
)

const (
	maxLineBytes = 16 << 20
	maxIDChars   = 128
	maxCount     = 1_000_000
)

const formats = "give one object a line, as `jq -c` prints them, or Markdown in a file named *.md"

// Draft is a card on its way in from a file.
type Draft struct {
	Line  int
	Card  domain.Card
	Links []domain.Link
}

// line is an exported card, or the least that a person would write.
type line struct {
	domain.Card
	Bucket    string            `json:"bucket"`
	Fields    map[string]string `json:"fields"`
	Links     []domain.Link     `json:"links"`
	Quote     string            `json:"quote"`
	Date      string            `json:"date"`
	ValidFrom string            `json:"valid_from"`
}

// ReadJSONL reads cards as JSON Lines. Its error names the first line that is wrong.
func ReadJSONL(r io.Reader) ([]Draft, error) {
	lines := bufio.NewScanner(decoded(r))
	lines.Buffer(nil, maxLineBytes+len("\r\n"))
	lines.Split(anyLineEnd())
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

// anyLineEnd splits at a line feed, a carriage return or both, and looks at each byte once.
func anyLineEnd() bufio.SplitFunc {
	seen := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if i := bytes.IndexAny(data[seen:], "\r\n"); i >= 0 {
			end = seen + i
		}
		switch rest := string(data[end:min(end+2, len(data))]); {
		case end > maxLineBytes:
			return 0, nil, bufio.ErrTooLong
		case len(data) == 0, !atEOF && (rest == "" || rest == "\r"):
			seen = end
			return 0, nil, nil
		case rest == "\r\n":
			seen = 0
			return end + len(rest), data[:end], nil
		}
		seen = 0
		return min(end+1, len(data)), data[:end], nil
	}
}

func parseLine(text []byte) (Draft, error) {
	if !isUTF8(text) {
		return Draft{}, errNotUTF8
	}
	var l line
	err := json.Unmarshal(text, &l)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field == "" {
		return Draft{}, fmt.Errorf("a card cannot be a JSON %s; %s", wrong.Value, formats)
	} else if ok {
		return Draft{}, fmt.Errorf("%s cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "Card."), wrong.Value)
	} else if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return Draft{}, fmt.Errorf("%q is not a time; write it as 2026-11-03T09:30:00Z", domain.Clip(wrong.Value, maxDateChars))
	} else if err != nil {
		return Draft{}, fmt.Errorf("not one JSON object: %w; %s", err, formats)
	}
	card, err := l.card()
	if err != nil {
		return Draft{}, err
	}
	draft := Draft{Card: card, Links: l.Links}
	return draft, draft.check()
}

func (l line) card() (card domain.Card, err error) {
	card = l.Card
	card.ID = strings.TrimSpace(card.ID)
	if card.Bucket, err = domain.ParseBucket(l.Bucket); err != nil {
		return card, err
	}
	if card.Fields, err = parseFields(l.Fields); err != nil {
		return card, err
	}
	if err := cmp.Or(setDate(&card.RecordedAt, l.Date), setDate(&card.ValidFrom, l.ValidFrom)); err != nil {
		return card, err
	}
	for i, q := range card.Quotes {
		card.Quotes[i].Role = domain.Role(strings.ToLower(string(q.Role)))
	}
	if l.Quote != "" {
		role := domain.Role(cmp.Or(card.Fields.Source, string(domain.RoleUser)))
		card.Quotes = append(card.Quotes, domain.Quote{Role: role, Text: l.Quote, At: card.RecordedAt})
	}
	return card, nil
}

func setDate(date *time.Time, text string) (err error) {
	if !domain.Blank(text) {
		*date, err = ParseDate(text, time.Local)
	}
	return err
}

// check covers what only a file can get wrong; Card.Validate does the rest.
func (d Draft) check() error {
	c := d.Card
	ids, times := []string{c.ID, c.Supersedes, c.SupersededBy}, []time.Time{c.RecordedAt, c.SupersededAt}
	for _, q := range c.Quotes {
		ids, times = append(ids, q.EventID, q.ConversationID), append(times, q.At)
	}
	for _, link := range d.Links {
		if ids = append(ids, link.OtherID); link.Relation != domain.RelatesTo && link.Relation != domain.Contradicts {
			return fmt.Errorf("a link is %s or %s, not %q", domain.RelatesTo, domain.Contradicts, link.Relation)
		}
	}
	origins := []domain.Origin{domain.ByObserver, domain.ByUser, domain.ByAgent, domain.ByImport}
	switch {
	case slices.ContainsFunc(ids, unfitID):
		return fmt.Errorf("an id is at most %d printable characters", maxIDChars)
	case slices.ContainsFunc(times, func(t time.Time) bool { return !t.IsZero() && !domain.Datable(t) }):
		return errors.New("a time's year is not from 1001 to 9998")
	case c.Origin != "" && !slices.Contains(origins, c.Origin):
		return fmt.Errorf("origin is one of %v, not %q", origins, c.Origin)
	case min(c.Version, c.Reinforced) < 0 || max(c.Version, c.Reinforced) > maxCount:
		return fmt.Errorf("version and reinforced are from 0 to %d", maxCount)
	}
	return nil
}

func unfitID(id string) bool {
	return utf8.RuneCountInString(id) > maxIDChars || strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsPrint(r) })
}
