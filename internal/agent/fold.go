package agent

import (
	"cmp"
	"strconv"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// recordEvents is the most that one record yields, since they are stored together. As many again may be the human's words and tool errors.
const recordEvents = 12_000

// Header is what a transcript says of the whole conversation. A parser sets it directly.
type Header struct {
	domain.Session
	Branch   string
	Provider string
	// Subagent marks the records of a subagent: they yield events, but are no part of a turn.
	Subagent bool
}

// Fold gathers what a Parser finds into events and digests. Its methods take raw text.
type Fold struct {
	Header

	reader Reader
	chunk  domain.Chunk
	size   int  // of the text in chunk
	silent bool // the record was handed over before, and is folded only to rebuild the open turn

	record  record
	events  int    // that the record has yielded
	key     string // the client's id of the record
	at      time.Time
	dated   bool // key holds a time of its own
	restart place

	turn *turn
	// tentative is shell input, which becomes a turn only if the model answers it.
	tentative *turn
	calls     map[string]pendingCall
}

func (f *Fold) feed(parser Parser, r record) {
	if !parser.Carrying() {
		f.restart = r.start
	}
	f.record, f.events = r, 0
	f.Stamp("", time.Time{})
	unreadable := r.data == nil || parser.Parse(r.data, f) != nil
	if f.silent {
		return
	}
	f.chunk.Records++
	if unreadable || f.record.partial {
		f.chunk.Unreadable++
	}
}

// Stamp gives the client's id and time of what follows. Either may be missing.
func (f *Fold) Stamp(key string, at time.Time) {
	f.key, f.at, f.dated = key, at.UTC(), false
}

// KeyIsDated says that the stamp's id holds a time, so that a copy written later is still the same thing.
func (f *Fold) KeyIsDated() { f.dated = true }

// newID derives an id that a fork, a move or a second reading repeats. Where the client's id and
// time may not tell records apart, the place does.
func (f *Fold) newID(prefix, kind, text string) string {
	const shortestUnique = 20
	var scope string
	switch {
	case f.dated:
		return domain.NewID(prefix, f.key, kind, text)
	case f.key == "", f.at.IsZero() && len(f.key) < shortestUnique:
		scope = f.ID + f.Folder + strconv.Itoa(f.record.end.Records)
	case len(f.key) < shortestUnique:
		scope = f.Folder
	}
	return domain.NewID(prefix, f.key, f.at.Format(time.RFC3339Nano), scope, kind, text)
}

// emit adds an event, unless nothing is left of its text. Name tells it from others of its record.
func (f *Fold) emit(event domain.Event, name string, text *block) {
	if f.silent || f.reader.DigestsOnly {
		return
	}
	if f.events >= 2*recordEvents || f.events >= recordEvents && event.Role != domain.RoleUser && event.Kind != domain.EventToolError {
		f.record.partial = true
		return
	}
	event.ID = f.newID("e", string(event.Kind)+name, text.raw)
	event.Text = text.clean(f.reader)
	event = event.Shortened(cmp.Or(f.reader.EventChars, domain.DefaultEventChars))
	if event.Text == "" && event.Kind != domain.EventToolCall {
		return
	}
	event.Text = own(event.Text)
	event.Line, event.At, event.Branch = f.record.start.Lines+1, f.at, f.reader.Name(f.Branch)
	if f.turn != nil {
		event.TurnID = f.turn.ID
	}
	f.chunk.Events = append(f.chunk.Events, event)
	f.size, f.events = f.size+len(event.Text), f.events+1
}

func (f *Fold) emitDigest() {
	if f.silent || f.turn == nil {
		return
	}
	digest := f.turn.digest(f.reader)
	f.chunk.Digests = append(f.chunk.Digests, digest)
	f.size += len(digest.Prompt) + len(digest.FinalAnswer)
}

func (f *Fold) full() bool {
	return len(f.chunk.Events)+len(f.chunk.Digests) >= chunkItems || f.size >= chunkBytes
}

func (f *Fold) take(position string) domain.Chunk {
	chunk := f.chunk
	chunk.Session, chunk.Position = f.Session, position
	chunk.Session.ID, chunk.Session.Version, chunk.Session.Folder = label(f.ID), label(f.Version), printable(f.Folder)
	f.chunk, f.size = domain.Chunk{}, 0
	return chunk
}

// current returns the turn that the record counts toward, which is a throwaway if there is none.
func (f *Fold) current() *turn {
	if f.turn == nil || f.Subagent {
		return &turn{}
	}
	return f.turn
}
