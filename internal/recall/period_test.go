package recall

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestFindPeriod(t *testing.T) {
	for want, queries := range map[string][]string{
		"2026-11-18 2026-11-19": {"today", "今天"},
		"2026-11-17 2026-11-18": {"Yesterday's deploy", "昨天的部署", "a day ago", "on Tuesday"},
		"2026-11-11 2026-11-12": {"last Wednesday", "7 days ago"},
		"2026-11-16 2026-11-23": {"this week", "本周"},
		"2026-11-09 2026-11-16": {"what broke LAST WEEK?", "上周", "上个星期", "one week ago"},
		"2026-11-11 2026-11-19": {"in the past week", "last 7 days", "past seven days"},
		"2026-10-01 2026-11-01": {"last month", "上个月", "in October", "Oct 2026", "2026-10", "2026年10月", "10月", "十月", "deploy October", "一个月前", "last \t month"},
		"2025-12-01 2026-01-01": {"in December", "last December", "December, 2025"},
		"2025-01-01 2026-01-01": {"last year", "in 2025", "去年"},
		"2026-03-04 2026-03-05": {"2026-03-04", "2026/3/4", "4 March 2026", "March 4th, 2026", "the 4th of March", "mar. 4", "3月4日"},
		"2026-11-16 3026-11-17": {"since Monday", "since 2026-11-16"},
		"0001-01-01 2026-06-01": {"before June", "until May 2026"},
		"2026-11-16 2026-11-17": {"the day before yesterday", "前天", "两天前", "2天前"},
		"2026-10-14 2026-10-15": {"14/10/2026", "10/14/2026", "14.10.2026", "十月14日"},
		"2026-09-01 2026-11-01": {"from 2026-09-01 to 2026-10-31", "between September and October", "after 2026-08-31 before 2026-11-01", "until October, since September"},
		"":                      {"may we march on", "the last weekly report", "port 2025", "2026-13-01", "30 Feb", "v1.2026"},
	} {
		for _, query := range queries {
			got := ""
			if _, p := findPeriod(query, today()); p != nil {
				got = p.from.Format(time.DateOnly) + " " + p.to.Format(time.DateOnly)
			}
			assert.Equal(t, want, got, query)
		}
	}
}

func TestSearch_ByDate(t *testing.T) {
	ago := func(days int) time.Time { return today().AddDate(0, 0, -days) }
	x := indexOf(
		saidOn("summer", "the deploy needs approval", ago(120)), saidOn("lesson", "we learned that retries need jitter", ago(400)), saidOn("last week", "the deploy needs a tag", ago(8)),
		saidOn("lunch", "lunch is at noon", ago(7)), saidOn("monday", "the deploy needs a freeze", ago(2)),
		saidOn("today", "the deploy needs a backup by 2026-12-24", ago(0)),
	)
	for query, want := range map[string][]string{
		"deploy last week":              {"last week", "monday", "summer", "today"},
		"what did we decide last week?": {"lunch", "last week", "monday"},
		"what did we learn last week":   {"lunch", "last week", "monday", "lesson"},
		"in July":                       {"summer"},
		"2026-12-24":                    {"today"},
		"yesterday":                     nil,
	} {
		assert.Equal(t, want, ids(x.Search, query), query)
	}
}

func TestSearch_ByDateInChinese(t *testing.T) {
	x := indexOf(saidOn("summer", "我们决定了部署要审批", today().AddDate(0, 0, -120)), saidOn("last week", "午饭在十二点", today().AddDate(0, 0, -8)))
	for _, query := range []string{"上周我们决定了什么", "我们上周都讨论过哪些问题？"} {
		assert.Contains(t, ids(x.Search, query), "last week", query)
	}
	assert.Equal(t, []string{"summer"}, ids(x.Search, "上周的部署"), "a subject leaves out the rest of the week")
}
