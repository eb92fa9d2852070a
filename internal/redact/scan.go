package redact

const (
	gramBytes = 3 // the shortest keyword
	gramBits  = 6 // kept of each byte
	// A word with more keywords than this is encoded data, and trying them all would be quadratic.
	maxTriesPerWord = 16
)

// rule finds one sort of secret around its keywords, which match in any letter case.
type rule struct {
	keywords []string
	// find is given the position of a keyword, and reads a bounded stretch around it.
	find func(text string, at int) (secret, bool)
}

type trigger struct {
	keyword string
	rule    *rule
}

// scanner indexes keywords by a hash of their first bytes.
type scanner struct {
	// slots holds, for each hash, an index into triggers, or 0.
	slots    [1 << (gramBytes * gramBits)]uint16
	triggers [][]trigger
}

func newScanner(rules []rule) *scanner {
	s := &scanner{triggers: make([][]trigger, 1)}
	for i := range rules {
		for _, keyword := range rules[i].keywords {
			var gram uint32
			for j := range gramBytes {
				gram = roll(gram, keyword[j])
			}
			if s.slots[gram] == 0 {
				s.slots[gram] = uint16(len(s.triggers))
				s.triggers = append(s.triggers, nil)
			}
			s.triggers[s.slots[gram]] = append(s.triggers[s.slots[gram]], trigger{keyword, &rules[i]})
		}
	}
	return s
}

// roll moves the hash on by one byte. It drops the bit that tells letter case.
func roll(gram uint32, c byte) uint32 {
	return (gram<<gramBits | uint32(c&0x1f|c>>1&0x20)) & (1<<(gramBytes*gramBits) - 1)
}

// scan calls each with every secret in text. They may overlap.
func (s *scanner) scan(text string, each func(secret)) {
	var (
		gram           uint32
		wordEnd, tries int
	)
	covered := map[*rule]int{} // the end of each rule's latest secret
	for i := range len(text) {
		gram = roll(gram, text[i])
		at := i + 1 - gramBytes
		if s.slots[gram] == 0 || at < 0 {
			continue
		}
		for _, t := range s.triggers[s.slots[gram]] {
			if !hasPrefixFold(text[at:], t.keyword) || at < covered[t.rule] {
				continue
			}
			if at >= wordEnd {
				wordEnd, tries = skip(text, at, isEncoded), 0
			}
			if tries++; tries > maxTriesPerWord {
				break
			}
			if found, ok := t.rule.find(text, at); ok {
				each(found)
				covered[t.rule] = found.end
			}
		}
	}
}
