package correction

import (
	"maps"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

const (
	clearSign           = 4 // the weight of a cue that leaves little doubt
	leastActs, mostActs = -2, 7
	promptChars         = 300
	openingWords        = 10
	leadingWords        = 40
)

// weighActs weighs the ways in which people correct an agent: they reject the work, report that it
// fails, paste an error, dispute a claim, point out an omission, restate what they wanted, ask why
// on earth, or remark on the result where a new request would be expected. message.txt describes each
// by weighted patterns. Praise and a reviewer's findings that are only passed on count against.
func weighActs(e domain.Exchange, tokens, meant []string, agent stance) float64 {
	acts := map[string]float64{"output": outputWeight(e.Message), "exasperation": exasperation(e.Message)}
	discount := 0.0
	for found := range messageCues().find(meant) {
		switch {
		case found.weight < 0:
			discount = min(discount, found.weight)
		case found.act != "refusal" || agent != asking && agent != offering:
			acts[found.act] = max(acts[found.act], weigh(found, tokens))
		}
	}
	if acts["remark"] > 0 && echoes(tokens, e) {
		acts["remark"] = max(acts["remark"], 3)
	}
	if acts["output"] == 0 && strings.Count(e.Message, ". ") >= 2 && impersonal(tokens) {
		discount = min(discount, -3)
	}
	// Each further act counts half as much as the one before, or length alone would add up to enough.
	total := 0.0
	for _, weight := range slices.Sorted(maps.Values(acts)) {
		total = total/2 + weight
	}
	return min(max(total+discount, leastActs), mostActs)
}

// impersonal reports whether long prose addresses nobody after its opening, as a pasted review does.
func impersonal(tokens []string) bool {
	return len(tokens) > leadingWords+openingWords && !slices.ContainsFunc(tokens[openingWords:], func(word string) bool {
		return slices.Contains([]string{"i", "me", "my", "you", "your", "we", "our", "lets", "please", "我", "你"}, word)
	})
}

// echoes reports whether the message opens on something that the turn before spoke of.
func echoes(tokens []string, e domain.Exchange) bool {
	const shortestTopic = 5
	turn := strings.ToLower(domain.Cut(e.PreviousPrompt, promptChars) + " " + lastWords(e.PreviousAnswer))
	return !inQuestion(tokens, 0) && slices.ContainsFunc(tokens[:min(len(tokens), openingWords)], func(word string) bool {
		return len(word) >= shortestTopic && strings.Contains(turn, word)
	})
}

// weigh adjusts a cue's weight for where it stands.
func weigh(found hit, tokens []string) float64 {
	weight := found.weight
	switch {
	case found.start < openingWords && weight >= clearSign:
		weight++
	case found.start > leadingWords:
		weight--
	}
	if found.act != "challenge" && found.act != "rejection" && inQuestion(tokens, found.start) {
		weight *= 0.6
	}
	return weight
}

// inQuestion reports whether token i is part of a question, with or without its mark.
func inQuestion(tokens []string, i int) bool {
	end := clauseEnd(tokens, i)
	start := end
	for start > 0 && tokens[start-1] != pause {
		start--
	}
	asksBy := []string{"would", "could", "can", "should", "shall", "is", "are", "does", "do", "did", "will", "what", "how", "which", "where", "who", "any"}
	return tokens[end-1] == question || slices.Contains(asksBy, tokens[start]) && tokens[start+1] != "not"
}

// exasperation weighs "?!", "!!" and a letter held down.
func exasperation(message string) float64 {
	for i := 1; i < len(message); i++ {
		c := message[i]
		marks := strings.IndexByte("?!", c) >= 0 && strings.IndexByte("?!", message[i-1]) >= 0
		if marks || i > 1 && strings.IndexByte("aghoru", c) >= 0 && message[i-1] == c && message[i-2] == c {
			return 2
		}
	}
	return 0
}
