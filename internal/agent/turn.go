package agent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// recentSteps is how many responses back a repeated line of one may come.
const recentSteps = 64

// turn is a digest in the making.
type turn struct {
	domain.Digest
	restart place

	prompt *block
	steps  []Step
	// response is the model's latest, called says that it used a tool, and said holds its text.
	response string
	called   bool
	said     []*block
	lastSaid *block
	// refused says that the user rejected a call, and the model has not responded since.
	refused bool
}

func (t *turn) digest(r Reader) domain.Digest {
	digest := t.Digest
	digest.Detector = r.Detector
	digest.Prompt = t.prompt.cut(r, r.Digest.PromptChars)
	if digest.Ended == domain.EndedCompleted {
		var texts []string
		for _, said := range t.said {
			if text := said.clean(r); text != "" {
				texts = append(texts, text)
			}
		}
		digest.FinalAnswer = own(domain.Cut(strings.Join(texts, "\n"), r.Digest.AnswerChars))
	}
	return digest
}

// judge marks the turn if message finds fault with it.
func (t *turn) judge(r Reader, message string) {
	if t.Corrected || t.prompt == nil || message == "" {
		return
	}
	exchange := domain.Exchange{PreviousPrompt: t.prompt.clean(r), Message: message}
	if t.lastSaid != nil {
		exchange.PreviousAnswer = t.lastSaid.clean(r)
	}
	if r.Corrects(exchange) {
		t.correct(message)
	}
}

func (t *turn) correct(message string) {
	if !t.Corrected {
		t.Corrected, t.Correction = true, own(domain.Cut(message, domain.MaxDigestChars))
	}
}

// cancelled is how the turn ends if the user stops it now.
func (t *turn) cancelled() domain.Ending {
	if t.refused {
		return domain.EndedRejected
	}
	return domain.EndedInterrupted
}

// count adds a step, or raises the figures of one that is written again.
func (t *turn) count(step Step) {
	i := slices.IndexFunc(t.steps, func(s Step) bool { return s.ID == step.ID && s.ID != "" })
	if i < 0 {
		t.ModelSteps++
		t.steps = append(t.steps[max(0, len(t.steps)-recentSteps):], Step{ID: step.ID})
		i = len(t.steps) - 1
	}
	known := &t.steps[i]
	moreIn, moreOut := max(0, plausible(step.InputTokens)-known.InputTokens), max(0, plausible(step.OutputTokens)-known.OutputTokens)
	known.InputTokens, t.InputTokens = known.InputTokens+moreIn, t.InputTokens+moreIn
	known.OutputTokens, t.OutputTokens = known.OutputTokens+moreOut, t.OutputTokens+moreOut
	t.Model = cmp.Or(step.Model, t.Model)
}

// plausible returns a step's count of tokens, or 0 for one that no model has and that could overflow a sum.
func plausible(tokens int) int {
	const mostTokens = 100_000_000
	if tokens < 0 || tokens > mostTokens {
		return 0
	}
	return tokens
}

// keep appends a message to one of a digest's lists, which stay short however long the turn.
func keep(list []string, message string) []string {
	if message == "" || len(list) >= domain.MaxDigestCalls {
		return list
	}
	return append(list, own(domain.Cut(message, domain.MaxDigestChars)))
}
