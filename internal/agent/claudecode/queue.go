package claudecode

import (
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

// These bound what is kept of a queue whose removals were never written. Past wholeBytes, long messages keep only their ends.
const (
	longestQueue = 100
	wholeBytes   = 1 << 20
)

// queue follows the messages that were typed while the agent worked. One that joins the running
// turn shows as a removal from the queue, as an attachment, or in some versions as both.
type queue struct {
	waiting []queued
	// joined holds the ids of the messages whose attachment, should it come, repeats a removal.
	joined []string
}

type queued struct {
	id, text string
	// turns counts the prompts since, for a client that is killed never empties its queue.
	turns int
}

func (q *queue) operate(r *record, fold *agent.Fold) {
	text := r.Content.Text()
	switch r.Operation {
	case "enqueue":
		q.add(text, fold)
	case "dequeue":
		q.take(text)
	case "popAll":
		q.waiting = nil
	case "remove":
		// The versions that give a reason write an attachment for each message that joins.
		if m := q.take(text); r.Reason == "" && m.text != "" && !isNotice(m.text) {
			q.joined = append(q.joined[max(0, len(q.joined)-longestQueue):], m.id)
			fold.Interject(m.text)
		}
	}
}

func idOf(text string) string { return domain.NewID("m", text) }

func (q *queue) add(text string, fold *agent.Fold) {
	m, held := queued{id: idOf(text), text: text}, 0
	for _, earlier := range q.waiting {
		held += len(earlier.text)
	}
	if held > wholeBytes {
		m.text = fold.Ends(text)
	}
	q.waiting = append(q.waiting[max(0, len(q.waiting)-longestQueue):], m)
}

// take removes and returns the message with this text, or the oldest if the record names none.
func (q *queue) take(text string) queued {
	taken := queued{id: idOf(text), text: text}
	if i := slices.IndexFunc(q.waiting, func(m queued) bool { return text == "" || m.id == taken.id }); i >= 0 {
		if text == "" {
			taken = q.waiting[i]
		}
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return taken
}

func (q *queue) deliver(r *record, fold *agent.Fold) {
	a := r.Attachment
	if a.Type != "queued_command" {
		return
	}
	text, origin := a.Prompt.Text(), a.Origin.Get("kind").Str
	switch i := slices.Index(q.joined, idOf(text)); {
	case i >= 0:
		q.joined = slices.Delete(q.joined, i, i+1)
	case origin == "human", origin == "" && !a.IsMeta && !isNotice(text) && (a.CommandMode == "" || a.CommandMode == "prompt"):
		fold.Interject(text)
	default:
		fold.Notice(text)
	}
}

func (q *queue) newTurn() {
	const longestWait = 5
	q.joined = nil
	for i := range q.waiting {
		q.waiting[i].turns++
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(m queued) bool { return m.turns > longestWait })
}
