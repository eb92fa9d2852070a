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
	return float64(t.shared(other)) / float64(max(1, min(len(t), len(other))))
}

func (t Terms) jaccard(other Terms) float64 {
	shared := t.shared(other)
	return float64(shared) / float64(max(1, len(t)+len(other)-shared))
}

func (t Terms) shared(other Terms) int {
	n := 0
	for term := range t {
		if other[term] {
			n++
		}
	}
	return n
}
