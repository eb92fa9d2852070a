package recall

// Terms is the set of a text's searchable words, stemmed and without stop words.
type Terms map[string]bool

// TermsOf returns the terms of texts.
func TermsOf(texts ...string) Terms {
	terms := Terms{}
	for _, text := range texts {
		for word := range words(text) {
			terms[stem(word)] = true
		}
	}
	delete(terms, "")
	return terms
}

// Overlap is the share of the smaller of t and other that the larger holds too.
func (t Terms) Overlap(other Terms) float64 {
	shared := 0
	for term := range t {
		if other[term] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, min(len(t), len(other))))
}
