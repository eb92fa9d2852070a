package codex

import "github.com/tacit-memory/tacit/internal/agent"

// steps counts the model's responses, which Codex reports apart from their content.
type steps struct {
	// uncounted says that the model has said or called something since the last count.
	uncounted bool
	// held is a response that showed nothing. If a compaction follows it was the summary, and is no step.
	held  *agent.Step
	total usage
}

func (s *steps) respond(fold *agent.Fold) {
	s.release(fold)
	s.uncounted = true
}

func (s *steps) release(fold *agent.Fold) {
	if s.held != nil {
		fold.Count(*s.held)
		s.held = nil
	}
}

// record takes the usage of one response, which newer versions write.
func (s *steps) record(step agent.Step, used usage, fold *agent.Fold) {
	s.release(fold)
	step.InputTokens, step.OutputTokens = used.Input, used.Output
	if s.held = &step; s.uncounted {
		s.release(fold)
	}
	s.uncounted = false
}

// runningSum takes a token_count event, which is all that older versions write, and which they repeat.
func (s *steps) runningSum(step agent.Step, e *payload, fold *agent.Fold) {
	const firstWithRecords = "0.177"
	if e.Info.Total == s.total || e.Info.Total == (usage{}) || agent.AtLeast(fold.Version, firstWithRecords) {
		return
	}
	if s.total = e.Info.Total; s.uncounted {
		s.record(step, e.Info.Last, fold)
	}
}
