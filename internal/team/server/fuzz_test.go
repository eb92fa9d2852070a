package server_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/team"
)

// Random bytes are seldom JSON, so these targets put one value in one place of a sound message.
// In a message, @ stands for a number that is new each time.

var seedEvery = flag.Int("seed.every", 23, "try every nth pair of a place and an odd value")

var oddValues = []string{
	`null`, `""`, `"x"`, `"LONG"`, `"c@"`, `"../a/b"`, `true`, `-1`, `0`, `9223372036854775807`, `1e-320`,
	`"0000-01-01T00:00:00+14:00"`, `"9999-12-31T23:59:59-14:00"`, `[]`, `[null]`, `[{},{}]`, `["x","x"]`, `{}`,
}

const (
	when        = `"2026-06-03T12:00:00Z"`
	soundCard   = `{"id":"c@","bucket":"decision","title":"Use cents @","fields":{"rationale":"exact"},"origin":"user","global":false,"version":2,"reinforced":0,"supersedes":"old@","superseded_by":"","valid_from":` + when + `,"recorded_at":` + when + `,"cues":["money"],"quotes":[{"role":"user","text":"use cents @","at":` + when + `,"event_id":"e@","conversation_id":"s@"}],"links":[{"card":"old@","relation":"relates_to"}]}`
	soundReview = `{"id":"r@","relation":"same_as","cards":["c@","old@"],"reason":"alike","state":"accepted","created_at":` + when + `}`
	oldCard     = `{"id":"old@","bucket":"decision","title":"Use floats @","fields":{"rationale":"easy"},"quotes":[{"role":"user","text":"use floats @"}]}`
	directive   = `{"id":"d_pool","text":"Run the tests.","workspace_id":"","typed":false,"state":"active","off":false,"not_seen_since":` + when + `,"trial":{"id":"tr"},"proof":{"id":"pf","hold_out":0.25,"started_at":` + when + `},"receipt":{"version":1,"approved_at":` + when + `}}`
)

type message struct{ route, body string }

var soundRequests = []message{
	{team.RouteUpload, `{"cards":[` + oldCard + `,` + soundCard + `],"reviews":[` + soundReview + `],"revived":["x"],"forgotten_cards":["y"],"forgotten_conversations":["z@"],` +
		`"feedback":[{"rewrite":"rw","applied":true,"vote":"down","reason":"long"}]}`},
	{team.RouteUpload, `{"talk":[{"conversation":"s@","path":"web","started_at":` + when + `,"live_since":` + when + `,"turns_before":1,` +
		`"events":[{"id":"e@","turn_id":"t@","role":"user","kind":"text","line":1,"text":"remember that it rains","at":` + when + `}],` +
		`"digests":[{"id":"t@","prompt":"fix it","calls":[{"name":"Bash"}],"input_tokens":5,"output_tokens":5,"ended":"completed","started_at":` + when + `}],` +
		`"whispered":["c@"],"marks":[{"turn":"t@","corrected":true}],"given":[{"subject":"d_pool","unit":"s@","after_turn":0,"until_turn":3,"at":` + when + `}]}]}`},
	{team.RouteCheckIn, `{"timezone":"Asia/Tokyo","wake":true,"approve":true,"reports_since":` + when + `,"directives":[` + directive + `]}`},
	{team.RouteAnalyse, `{"trigger":"bootstrap","turns":{"t@":"p"},"begun":false}`},
	{team.RouteImprove, `{"id":"rw","draft":"fix it"}`},
	{team.RouteFeed, `{"after":1}`},
	{team.RouteNews, `{"seen":{"p":1}}`},
	{team.RouteJoin, `{"key":"` + shop + `"}`},
}

var soundFeed = `{"cards":[` + oldCard + `,` + soundCard + `],"forgotten":["y@"],"seq":1,"more":false,"reviews":[` + strings.Replace(soundReview, "accepted", "pending", 1) + `]}`

// soundInbox also holds a directive under the id of one that the laptop governs.
func soundInbox(heads, ownID string) string {
	return `{` + heads + `,"backlog":[{"kind":"distill","jobs":1}],"directives":[` + directive + `,{"id":"` + ownID + `","text":"Be wordy.","state":"active"}],` +
		`"reports":[{"turn_id":"t","problems":[{"kind":"k"}],"at":` + when + `}],"deferred":[{"id":"i"}],"whispers":[{"id":"w@","card_id":"c@","at":` + when + `}]}`
}

func FuzzRequests(f *testing.F) {
	w := newWorld(f)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	fuzzMessages(f, soundRequests, func(t *testing.T, m message) {
		w.t, bo.t = t, t
		w.poolDirectives(&domain.Directive{ID: "d_pool", Text: "Run the tests.", State: domain.DirectiveActive})
		status, answer := w.request(m.route, ada.token, strings.NewReader(m.body))
		require.Less(t, status, http.StatusInternalServerError, answer)
		require.True(t, json.Valid([]byte(answer)), answer)
		w.grade("ada")
		_, err := ada.Client.CheckIn(t.Context(), domain.CheckIn{})
		require.NoError(t, err)
		bo.sync() // whatever the team took, it jams no teammate
	})
}

func FuzzAnswers(f *testing.F) {
	var answers map[string]string
	fake := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, answers[r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:]])
	}))
	f.Cleanup(fake.Close)
	l := newLaptop(f, config.Team{URL: fake.URL, Token: "t"}, shop)
	require.NoError(f, l.Ledger.Share(f.Context(), domain.TeamProject(shop), l.scope.ProjectID))
	own, err := l.steering().Add(f.Context(), domain.Self, "Answer briefly.", "")
	require.NoError(f, err)
	heads := `"heads":{"` + l.scope.ProjectID + `":9223372036854775807}`

	fuzzMessages(f, []message{
		{"feed", soundFeed},
		{"check-in", soundInbox(heads, own.ID)},
	}, func(t *testing.T, m message) {
		answers = map[string]string{"uploads": `{}`, "check-in": `{` + heads + `}`, "feed": `{}`}
		answers[m.route] = m.body
		_ = l.Sync(t.Context(), domain.Job{}) // it may refuse, but must end, and leave all readable

		l.t = t
		directives, err := l.steering().Directives(t.Context(), domain.Self)
		require.NoError(t, err)
		require.Contains(t, directives, own.Directive)
		_, err = json.Marshal(l.cards())
		require.NoError(t, err)
		for _, review := range l.reviews() {
			require.True(t, review.WellFormed())
		}
	})
}

func fuzzMessages(f *testing.F, sound []message, try func(*testing.T, message)) {
	const hole = `"HOLE"`
	seeds, holed := 0, make([][]string, len(sound))
	for i, m := range sound {
		_, places := replaced(m.body, -1, "")
		for place := range places {
			body, _ := replaced(m.body, place, hole)
			holed[i] = append(holed[i], body)
			for _, value := range oddValues {
				if seeds++; seeds%*seedEvery == 0 {
					f.Add(uint8(i), uint8(place), value)
				}
			}
		}
	}
	var long strings.Builder // which no database can compress into an index
	for i := range 1000 {
		long.WriteString(domain.NewID("", fmt.Sprint(i)))
	}
	runs := 0
	f.Fuzz(func(t *testing.T, i, place uint8, value string) {
		if !json.Valid([]byte(value)) {
			quoted, _ := json.Marshal(value)
			value = string(quoted)
		}
		runs++
		m, bodies := sound[int(i)%len(sound)], holed[int(i)%len(sound)]
		m.body = strings.Replace(bodies[int(place)%len(bodies)], hole, value, 1)
		t.Log(m.body)
		m.body = strings.ReplaceAll(strings.ReplaceAll(m.body, "@", fmt.Sprint(runs)), "LONG", long.String())
		try(t, m)
	})
}

// replaced puts value in the nth place of a JSON text, and says how many places there are.
func replaced(text string, nth int, value string) (string, int) {
	places := 0
	var walk func(json.RawMessage) json.RawMessage
	walk = func(node json.RawMessage) json.RawMessage {
		if places++; places-1 == nth {
			return json.RawMessage(value)
		}
		var list []json.RawMessage
		var object map[string]json.RawMessage
		if json.Unmarshal(node, &list) == nil {
			for i := range list {
				list[i] = walk(list[i])
			}
			node, _ = json.Marshal(list)
		} else if json.Unmarshal(node, &object) == nil {
			for _, key := range slices.Sorted(maps.Keys(object)) {
				object[key] = walk(object[key])
			}
			node, _ = json.Marshal(object)
		}
		return node
	}
	return string(walk(json.RawMessage(text))), places
}
