package recall

import (
	"cmp"
	"slices"

	"github.com/tacit-memory/tacit/internal/embed"
)

// shortlist is how many of the best cards are weighed one by one.
const shortlist = 8

// certainty is how far past its bar a card must be for the network not to be asked.
const certainty = 2

// looseLikeness is the least by which meaning alone can bring a card, however few there are to choose from.
const looseLikeness = 0.26

// candidate is a card that a prompt may need. Its Score is how far it is past its judge's bar.
type candidate struct {
	Hit
	judge *judge
	signs signs
}

// Whisper returns the cards that the prompt in q needs, which is usually none.
func (x *Index) Whisper(q Query) []Hit {
	q.Text = ends(q.Text, maxQueryBytes)
	candidates := x.candidates(q, nil)
	if len(candidates) == 0 || candidates[0].Score < certainty {
		if gist := x.readClosely(q); gist != nil {
			candidates = x.candidates(q, gist)
		}
	}
	var hits []Hit
	for _, c := range candidates {
		if c.Score > 0 && len(hits) < q.Limit {
			hits = append(hits, c.Hit)
		}
	}
	return hits
}

// candidates returns the cards that come nearest to the prompt in q, the best first. Given the
// prompt's gist, they include cards that share no word with it.
func (x *Index) candidates(q Query, gist embed.Vector) []candidate {
	x.mu.RLock()
	defer x.mu.RUnlock()
	terms, foreign := x.askPrompt(q.Text)
	if len(terms) == 0 {
		return nil
	}
	common := x.promptSigns(terms, gist)
	evidence := x.evidence(terms)
	byWords := x.best(q, evidence, shortlist)
	var byGist []scored
	var blend embed.Vector
	if x.meaning != nil && !foreign {
		blend = x.blend(terms)
		common[routineBlend] = x.meaning.model.Routine(blend)
		byGist = x.best(q, x.gistLikenesses(gist), shortlist)
	}
	blended := slices.ContainsFunc(blend, func(v float32) bool { return v != 0 })

	var candidates []candidate
	for _, slot := range slotsOf(byWords, byGist) {
		c := candidate{Hit: x.hit(scored{slot: slot}, terms), judge: judges().words, signs: common}
		c.signs.addEvidence(evidence[slot], byWords)
		x.addWordSigns(&c.signs, slot, terms)
		if blended {
			c.judge, c.signs[blendLikeness] = judges().blends, x.meaning.blends.Dot(int(slot), blend)
		}
		if card := x.gistOf(slot); gist != nil && card != nil {
			c.judge = judges().gists
			c.signs.addGist(embed.Likeness(gist, card), byGist)
		}
		if c.signs[gistLikeness] >= looseLikeness || evidence[slot] > commonEvidence { // one everyday word is never enough
			c.Score = c.judge.score(&c.signs)
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	return candidates
}

// askPrompt returns a prompt's terms less the grammar of other languages, and whether there is so much
// of that that the model, which reads English, would find all such text alike.
func (x *Index) askPrompt(text string) (terms []asked, foreign bool) {
	const foreignShare = 0.3
	terms = x.ask(text)
	all := len(terms)
	terms = slices.DeleteFunc(terms, func(t asked) bool { return t.kind == grammar })
	return terms, float64(all-len(terms)) >= foreignShare*float64(all)
}

func slotsOf(lists ...[]scored) []int32 {
	var slots []int32
	for _, s := range slices.Concat(lists...) {
		if !slices.Contains(slots, s.slot) {
			slots = append(slots, s.slot)
		}
	}
	return slots
}
