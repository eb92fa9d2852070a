package observer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
)

// weight is how much an event is likely to say for memory.
type weight int

const (
	human     weight = iota
	failure          // a tool's error
	answer           // the agent's last words before the human spoke, or the batch ended
	material         // a plan, a paste, a summary
	finding          // the agent explaining a cause or a choice
	remedy           // a call that failed, or one of the next few
	aftermath        // what a remedy returned
	remark           // anything else that the agent said
	call
	result
	weights
)

// remedyCalls is how many calls after an error may hold its fix.
const remedyCalls = 3

// detail is the characters shown of an event, by weight. With 0 the event is only counted.
type detail [weights]int

// details goes from the fullest view to the sparest that still shows every human message whole.
func details() []detail {
	const whole = domain.MaxEventChars
	return []detail{
		// human, failure, answer, material, finding, remedy, aftermath, remark, call, result
		{whole, 900, 1500, 1500, 800, 400, 300, 600, 200, 300},
		{whole, 900, 1500, 1500, 600, 300, 160, 300, 120, 100},
		{whole, 750, 1200, 1200, 500, 240, 120, 200, 80, 0},
		{whole, 750, 1200, 1200, 500, 240, 120, 160, 0, 0},
		{whole, 600, 900, 900, 400, 200, 100, 0, 0, 0},
		{whole, 600, 600, 600, 300, 160, 0, 0, 0, 0},
		{whole, 450, 300, 200, 200, 120, 0, 0, 0, 0},
	}
}

// clipped is the last resort for one record that does not fit the model.
func clipped() detail { return detail{600, 300, 300, 300, 300, 120, 120, 120, 120, 120} }

// catalogue is a batch's events as the model reads them, one to a line.
type catalogue struct {
	entries []entry
}

type entry struct {
	domain.Event
	weight weight
	// line returns the text on one line. Most of a long batch is never shown, so it is made when asked for.
	line  func() string
	shown bool
}

func newCatalogue(b batch) *catalogue {
	events := slices.DeleteFunc(slices.Clone(b.Events), func(e domain.Event) bool { return e.Text == "" })
	// A reply such as "yes, the second one" means nothing without the words that it answers.
	if b.Before != nil && len(events) > 0 && events[0].Role == domain.RoleUser && said(*b.Before) {
		events = slices.Insert(events, 0, *b.Before)
	}
	c := &catalogue{entries: make([]entry, len(events))}
	remedies := 0
	for i, e := range events {
		var next domain.Event
		if i+1 < len(events) {
			next = events[i+1]
		}
		w := weigh(e, next)
		switch after := func(before weight) bool { return i > 0 && c.entries[i-1].weight == before }; {
		case w == human:
			remedies = 0
		case w == failure:
			remedies = remedyCalls
		case w == remark && (after(failure) || statesFinding().MatchString(e.Text)):
			w = finding
		case w == result && after(remedy):
			w = aftermath
		case w == call && remedies > 0:
			w, remedies = remedy, remedies-1
		}
		c.entries[i] = entry{Event: e, weight: w, line: sync.OnceValue(func() string { return flatten(e, b.conversation.Folder) })}
	}
	return c
}

func said(e domain.Event) bool {
	return e.Role == domain.RoleAssistant && e.Kind == domain.EventText && e.Text != ""
}

func weigh(e, next domain.Event) weight {
	switch {
	case e.Role == domain.RoleUser:
		return human
	case e.Kind == domain.EventToolError:
		return failure
	case e.Kind == domain.EventContext:
		return material
	case e.Kind == domain.EventToolResult:
		return result
	case e.Kind == domain.EventToolCall && next.Kind == domain.EventToolError:
		return remedy
	case e.Kind == domain.EventToolCall:
		return call
	case next.Kind == "" || next.Role == domain.RoleUser || next.TurnID != e.TurnID:
		return answer
	}
	return remark
}

// flatten returns e's text on one line. Of a call's arguments only the values are worth their tokens.
func flatten(e domain.Event, folder string) string {
	if e.Kind != domain.EventToolCall || !strings.HasPrefix(e.Text, "{") {
		return inert(e.Text)
	}
	var values []string
	for _, value := range gjson.Parse(e.Text).ForEach {
		if value.Type == gjson.String || value.Type == gjson.JSON {
			values = append(values, value.String())
		}
	}
	text := strings.Join(values, " | ")
	if folder != "" {
		text = strings.ReplaceAll(text, folder+"/", "")
	}
	return inert(text)
}

var eventLabel = domain.LazyRegexp(`(?i)\[(\s*e\d+\s*)\]`)

// inert keeps text from passing for a line of the request: it has no line break and no event's label.
func inert(text string) string {
	text = domain.OneLine(text)
	if !strings.Contains(text, "[") {
		return text
	}
	return eventLabel().ReplaceAllString(text, "($1)")
}

// fit returns the fullest detail that shows at most budget characters besides human messages and errors.
func (c *catalogue) fit(budget int) detail {
	all := details()
	for _, d := range all {
		size := 0
		for _, e := range c.entries {
			if e.weight > failure && d[e.weight] > 0 && size <= budget {
				size += len(e.label()) + min(utf8.RuneCountInString(e.line()), d[e.weight])
			}
		}
		if size <= budget {
			return d
		}
	}
	return all[len(all)-1]
}

// render writes the catalogue at a detail, and notes which events the model has then seen.
func (c *catalogue) render(d detail) string {
	var out strings.Builder
	skipped := 0
	for i := range c.entries {
		e := &c.entries[i]
		if e.shown = d[e.weight] > 0; e.shown {
			out.WriteString(e.label() + e.shorten(d[e.weight]) + "\n")
			skipped = 0
			continue
		}
		// A result left out right after its call needs no note.
		last := i+1 == len(c.entries) || d[c.entries[i+1].weight] > 0
		if skipped++; last && (skipped > 1 || e.Kind != domain.EventToolResult) {
			fmt.Fprintf(&out, "(%s-%s)\n", c.entries[i+1-skipped].id(), e.id())
		}
	}
	return out.String()
}

func eventID(e domain.Event) string { return "e" + strconv.Itoa(e.Seq) }

func (e entry) id() string { return eventID(e.Event) }

func (e entry) label() string {
	who := string(e.Role)
	switch e.Kind {
	case domain.EventToolCall:
		who += " calls " + e.Tool
	case domain.EventToolError:
		who += " FAILED"
	case domain.EventContext:
		who += " context"
	}
	return "[" + e.id() + "] " + inert(who) + ": "
}

// shorten keeps the start of e and, where there is room, its end and the first telling words between.
func (e entry) shorten(limit int) string {
	runes := []rune(e.line())
	if len(runes) <= limit || limit < 300 || e.Kind == domain.EventToolCall {
		return domain.Clip(e.line(), limit)
	}
	telling := firstFinding
	if e.Role == domain.RoleTool {
		telling = firstFault
	}
	start, end := limit*2/5, len(runes)-limit/4
	room := limit - start - limit/4
	from := max(0, min(telling(string(runes[start:end]))-room/4, end-start-room))
	out := string(runes[:start])
	if from > 0 {
		out += " … "
	}
	if out += string(runes[start+from : start+from+room]); start+from+room < end {
		out += " … "
	}
	return out + string(runes[end:])
}

// telling returns the events worth a search, those that seem to state a fact first.
func (c *catalogue) telling() []entry {
	var facts, rest []entry
	for _, e := range c.entries {
		if e.weight == human && statesFact().MatchString(e.Text) {
			facts = append(facts, e)
		} else {
			rest = append(rest, e)
		}
	}
	slices.SortStableFunc(rest, func(a, b entry) int { return int(a.weight - b.weight) })
	all := slices.Concat(facts, rest)
	least := max(finding, all[0].weight)
	return slices.DeleteFunc(all, func(e entry) bool { return e.weight > least })
}

// find returns the entry that the model calls id.
func (c *catalogue) find(id string) (*entry, bool) {
	i := slices.IndexFunc(c.entries, func(e entry) bool { return e.id() == id })
	if i < 0 {
		return nil, false
	}
	return &c.entries[i], true
}
