package claudecode

import (
	"slices"

	"github.com/tacit-memory/tacit/internal/agent"
)

// longestQueue bounds what is kept of a queue whose removals were never written.
const longestQueue = 100

// queue follows the messages that were typed while the agent worked. One that joins the running
// turn shows as a removal from the queue, as an attachment, or in some versions as both.
type queue struct {
	waiting []queued
	// joined holds the messages whose attachment, should it come, repeats a removal.
	joined []string
}

type queued struct {
	text string
	// turns counts the prompts since, for a client that is killed never empties its queue.
	turns int
}

func (q *queue) operate(r *record, fold *agent.Fold) {
	text := r.Content.Text()
	switch r.Operation {
	case "enqueue":
		q.waiting = append(q.waiting[max(0, len(q.waiting)-longestQueue):], queued{text: text})
	case "dequeue":
		q.take(text)
	case "popAll":
		q.waiting = nil
	case "remove":
		// The versions that give a reason write an attachment for each message that joins.
		if text = q.take(text); r.Reason == "" && text != "" && !isNotice(text) {
			q.joined = append(q.joined[max(0, len(q.joined)-longestQueue):], text)
			fold.Interject(text)
		}
	}
}

// take removes and returns the message with this text, or the oldest if the record names none.
func (q *queue) take(text string) string {
	if i := slices.IndexFunc(q.waiting, func(m queued) bool { return text == "" || m.text == text }); i >= 0 {
		text = q.waiting[i].text
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return text
}

func (q *queue) deliver(r *record, fold *agent.Fold) {
	a := r.Attachment
	if a.Type != "queued_command" {
		return
	}
	text, origin := a.Prompt.Text(), a.Origin.Get("kind").Str
	switch i := slices.Index(q.joined, text); {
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
