package recall

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// phrase is a way to name a period. Its pattern names its groups after what they hold.
type phrase struct {
	pattern *regexp.Regexp
	read    func(groups map[string]string, now time.Time) (period, bool)
	// literal says that a card may hold the same words and mean the same, as with a date.
	literal bool
}

const (
	monthName   = `(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	dayNumber   = `(?P<day>\d\d?)(?:st|nd|rd|th)?\b`
	yearNumber  = `(?P<year>(?:19|20)\d\d)\b`
	unitName    = `(?P<unit>day|week|month|year)s?\b`
	smallNumber = `(?P<count>\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten)`
)

// phrases are tried in order, so the more exact come first.
var phrases = sync.OnceValue(func() []phrase {
	compile := func(pattern string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:\b(?P<bound>since|after|before|until) )?(?:` + pattern + `)`)
	}
	return []phrase{
		{compile(`\b` + yearNumber + `[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?\b`), readDate, true},
		{compile(`\b(?P<month>0?\d|1[012])/(?P<day>\d\d?)/` + yearNumber), readDate, true},
		{compile(`\b(?P<day>\d\d?)[./](?P<month>\d\d?)[./]` + yearNumber), readDate, true},
		{compile(`(?:(?P<year>\d{4})年)?(?P<month>\d\d?|十[一二]|[一二三四五六七八九十])月(?:(?P<day>\d\d?)[日号])?`), readDate, true},
		{compile(`\b` + dayNumber + `(?: of)? ` + monthName + `(?:,? ?` + yearNumber + `)?`), readDate, true},
		{compile(`\b` + monthName + ` ` + dayNumber + `(?:,? ?` + yearNumber + `)?`), readDate, true},
		{compile(`\b` + monthName + `(?:,| of)? ` + yearNumber), readDate, true},
		{compile(`\b(?:in|during|last|(?P<bound>since|after|before|until)) (?:` + monthName + `|` + yearNumber + `)`), readDate, true},
		{compile(`\b(?P<month>january|february|july|september|october|november|december)\b`), readDate, true}, // the rest are also words or names
		{compile(`\b` + smallNumber + ` ` + unitName + ` ago\b`), readAgo, false},
		{compile(`(?P<count>\d{1,3}|十[一二]|[一二两三四五六七八九十])个?(?P<unit>天|周|星期|月|年)前`), readAgo, false},
		{compile(`\b(?:(?:last|past) ` + smallNumber + `|past) ` + unitName), readPast, false},
		{compile(`\b(?P<which>this|last|previous) ` + unitName), readCalendar, false},
		{compile(`\b(?:last|on|(?P<bound>since|after|before|until)) (?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b`), readWeekday, true},
		{compile(`(?P<word>\btoday\b|\b(?:day before )?yesterday\b|今天|昨天|前天|[本这上]个?(?:周|星期|月)|今年|去年)`), readWord, false},
	}
})

func cutPeriod(text string, now time.Time) (string, *period) {
	for _, phrase := range phrases() {
		match := phrase.pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		groups := map[string]string{}
		for i, group := range match {
			groups[phrase.pattern.SubexpNames()[i]] += strings.ToLower(group)
		}
		p, ok := phrase.read(groups, now)
		if !ok {
			continue
		}
		if p = p.bounded(groups["bound"]); phrase.literal {
			p.words = match[0]
		}
		return strings.Replace(text, match[0], " ", 1), &p
	}
	return text, nil
}

// readDate takes a date without a year for the latest such date.
func readDate(groups map[string]string, now time.Time) (period, bool) {
	y, m, d, size := now.Year(), 1, 1, year
	if groups["year"] != "" {
		y = number(groups["year"])
	}
	if name := groups["month"]; name != "" {
		m, size = number(name), month
		if named, err := time.Parse("Jan", name[:min(3, len(name))]); err == nil {
			m = int(named.Month())
		}
	}
	if groups["day"] != "" {
		d, size = number(groups["day"]), day
	}
	date := domain.Midnight(time.Date(y, time.Month(m), d, 0, 0, 0, 0, now.Location()))
	exists := int(date.Month()) == m && date.Day() == d
	if groups["year"] == "" && date.After(now) {
		date = date.AddDate(-1, 0, 0)
	}
	return size.before(date, 0), exists
}

func readAgo(groups map[string]string, now time.Time) (period, bool) {
	return unitOf(groups["unit"]).before(now, number(groups["count"])), true
}

// unitOf reads a unit's English name, or the Chinese one that word ends in.
func unitOf(word string) unit {
	switch {
	case strings.HasSuffix(word, "天"):
		return day
	case strings.HasSuffix(word, "周"), strings.HasSuffix(word, "星期"):
		return week
	case strings.HasSuffix(word, "月"):
		return month
	case strings.HasSuffix(word, "年"):
		return year
	}
	return unit(word)
}

func readPast(groups map[string]string, now time.Time) (period, bool) {
	today := day.before(now, 0)
	return period{from: unit(groups["unit"]).add(today.from, -number(groups["count"])), to: today.to}, true
}

func readCalendar(groups map[string]string, now time.Time) (period, bool) {
	if groups["which"] == "this" {
		return unit(groups["unit"]).before(now, 0), true
	}
	return last(unit(groups["unit"]), now), true
}

func last(u unit, now time.Time) period {
	p := u.before(now, 1)
	p.loosely = day.before(now, 0).from
	return p
}

func readWeekday(groups map[string]string, now time.Time) (period, bool) {
	ago := 1
	for ago < 7 && !strings.EqualFold(now.AddDate(0, 0, -ago).Weekday().String(), groups["weekday"]) {
		ago++
	}
	return day.before(now, ago), true
}

func readWord(groups map[string]string, now time.Time) (period, bool) {
	switch word := groups["word"]; {
	case word == "today" || word == "今天":
		return day.before(now, 0), true
	case word == "yesterday" || word == "昨天":
		return day.before(now, 1), true
	case word == "day before yesterday" || word == "前天":
		return day.before(now, 2), true
	case strings.ContainsAny(word, "上去"):
		return last(unitOf(word), now), true
	default:
		return unitOf(word).before(now, 0), true
	}
}

// number reads digits or a small number's name. "A", "an" and nothing mean 1.
func number(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	if i := slices.Index(strings.Fields("一 二 三 四 五 六 七 八 九 十 十一 十二"), strings.ReplaceAll(text, "两", "二")); i >= 0 {
		return 1 + i
	}
	return 2 + slices.Index([]string{"two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}, text)
}
