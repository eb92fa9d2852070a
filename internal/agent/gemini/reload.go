package gemini

import "github.com/tacit-memory/tacit/internal/agent"

// reload follows what comes after the client sets the session's id again. After a compression that
// is a summary, an answer written in the model's name, and copies of recent messages under new ids,
// up to a patch. After a resume it may simply be the next prompt. Only the second record tells which.
type reload struct {
	active  bool
	first   *record
	copying bool
}

// filter returns the messages that are no copies, now that r has been read.
func (l *reload) filter(r *record, midTurn bool, fold *agent.Fold) []*record {
	first := l.first
	switch {
	case r.Set.SessionID != "":
		*l = reload{active: true}
	case !l.active:
		return []*record{r}
	case r.Patch != nil:
		*l = reload{}
	case l.copying && !r.fromModel():
	case l.copying:
		*l = reload{}
		return []*record{r}
	case first == nil && r.Type == "user" && r.Content.Get("0.text").Exists():
		l.first = r
	case first == nil && r.Type == "":
	case first == nil:
		*l = reload{}
		return []*record{r}
	case r.Type == "gemini" && !r.fromModel():
		l.first, l.copying = nil, true
		fold.Stamp(r.ID, r.Timestamp.Time())
		fold.Compact(midTurn)
	default:
		*l = reload{}
		return []*record{first, r}
	}
	return nil
}
