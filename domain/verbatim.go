package domain

var aboutOneself = LazyRegexp(`(?i)^(?:i (?:prefer|like|dislike|hate|want|always|never|do not|don't)\b|我(?:喜欢|不喜欢|偏好|习惯|希望))`)

// Verbatim turns the user's own words into a card without a model. What they say of
// their own taste, or want everywhere, is a preference; anything else is a fact that they vouch for.
func Verbatim(q Quote, global bool) Card {
	fact := Fact(q.Text)
	card := Card{
		Bucket: WorldUpdate, Title: fact, Fields: Fields{Source: string(RoleUser)},
		Quotes: []Quote{q}, Global: global, Origin: ByUser,
	}
	if global || aboutOneself().MatchString(fact) {
		card.Bucket, card.Fields = Preference, Fields{Who: string(RoleUser)}
	}
	if len(Cut(fact, MaxTitleChars)) < len(fact) {
		card.Body = fact
	}
	return card
}
