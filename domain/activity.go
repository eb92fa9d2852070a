package domain

import "time"

// Counts says how often each label of a closed set came up.
type Counts[Label ~string] map[Label]int

// Total adds up the counts.
func (c Counts[Label]) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

func (c Counts[Label]) add(more Counts[Label]) {
	for label, n := range more {
		c[label] += n
	}
}

// Spend is what some finished model calls took.
type Spend struct {
	Calls  int `json:"calls"`
	Failed int `json:"failed"`
	// Tokens counts every call, and Background those under the daily cap.
	Tokens     int     `json:"tokens"`
	Background int     `json:"background_tokens"`
	Seconds    float64 `json:"seconds"`
	// Cost is in US dollars, for the calls that had a price.
	Cost float64 `json:"cost"`
}

// Plus returns s and more together.
func (s Spend) Plus(more Spend) Spend {
	return Spend{
		Calls: s.Calls + more.Calls, Failed: s.Failed + more.Failed, Tokens: s.Tokens + more.Tokens,
		Background: s.Background + more.Background, Seconds: s.Seconds + more.Seconds, Cost: s.Cost + more.Cost,
	}
}

// Activity is what happened in a span of time, as numbers and fixed labels.
type Activity struct {
	Turns int `json:"turns"`
	// Attempts are the tries at batches, and Reasons say why those that were held or waiting did not settle.
	Attempts   Counts[BatchState]    `json:"batch_outcomes"`
	Reasons    Counts[Reason]        `json:"batch_reasons"`
	Proposals  Counts[Outcome]       `json:"proposals"`
	Rejections Counts[Code]          `json:"rejections"`
	Whispers   Counts[Lane]          `json:"whispers"`
	Intents    Counts[IntentState]   `json:"intents"`
	Analyses   Counts[AnalysisState] `json:"analyses"`
	ByPurpose  map[Purpose]Spend     `json:"by_purpose"`
	// ObserverTimes has the length of each attempt in one of TriedStates.
	ObserverTimes []time.Duration `json:"-"`
}

// NewActivity returns a span in which nothing happened.
func NewActivity() Activity {
	return Activity{
		Attempts: Counts[BatchState]{}, Reasons: Counts[Reason]{}, Proposals: Counts[Outcome]{}, Rejections: Counts[Code]{},
		Whispers: Counts[Lane]{}, Intents: Counts[IntentState]{}, Analyses: Counts[AnalysisState]{}, ByPurpose: map[Purpose]Spend{},
	}
}

// Add takes in another span.
func (a *Activity) Add(more Activity) {
	a.Turns += more.Turns
	a.Attempts.add(more.Attempts)
	a.Reasons.add(more.Reasons)
	a.Proposals.add(more.Proposals)
	a.Rejections.add(more.Rejections)
	a.Whispers.add(more.Whispers)
	a.Intents.add(more.Intents)
	a.Analyses.add(more.Analyses)
	for purpose, spend := range more.ByPurpose {
		a.ByPurpose[purpose] = a.ByPurpose[purpose].Plus(spend)
	}
	a.ObserverTimes = append(a.ObserverTimes, more.ObserverTimes...)
}

// TriedStates are the ends of an attempt in which the observer took its turn. Waiting is no failure,
// and batches that needed no call would hide a failing model, so neither counts toward health.
func TriedStates() []BatchState { return []BatchState{BatchSettled, BatchRefused, BatchHeld} }
