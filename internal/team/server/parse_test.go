package server_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/team"
	"github.com/tacit-memory/tacit/internal/team/server"
)

// These targets stop short of the ledger, so they try far more cases than those that write to it.

func FuzzSurvey(f *testing.F) {
	f.Add(`{"a":[{},{"b":"\\u0000,["},[1,2]],"c\"":"\u0000"}`)
	f.Add(`}:[[{"a":1,"a":[]}`)
	f.Fuzz(func(t *testing.T, text string) {
		items, nul := server.Survey([]byte(text))
		if !json.Valid([]byte(text)) {
			return
		}
		listed, holdsNUL := 0, false
		var walk func(gjson.Result)
		walk = func(node gjson.Result) {
			if holdsNUL = holdsNUL || strings.ContainsRune(node.Str, 0); node.Type != gjson.JSON {
				return
			}
			for key, value := range node.ForEach {
				if node.IsArray() {
					listed++
				}
				walk(key)
				walk(value)
			}
		}
		walk(gjson.Parse(text))
		if items < listed || nul != holdsNUL {
			t.Fatalf("survey found %d items and NUL %v; there are %d and %v", items, nul, listed, holdsNUL)
		}
	})
}

func FuzzDecodingRequests(f *testing.F) {
	scope := domain.Scope{PersonID: "m", ProjectID: "p"}
	fuzzMessages(f, soundRequests[:3], func(t *testing.T, m message) {
		decoded := func(request any) bool {
			r := &http.Request{Body: io.NopCloser(strings.NewReader(m.body)), ContentLength: int64(len(m.body))}
			if server.Decode(httptest.NewRecorder(), r, request) != nil {
				return false
			}
			storable(t, request)
			return true
		}
		if up := new(domain.Upload); decoded(up) && up.Validate() == nil {
			for _, card := range up.Cards {
				for _, q := range scope.Offered(card.Card).Quotes {
					speaker, _ := domain.Unqualify(q.ConversationID)
					require.Equal(t, scope.PersonID, speaker, "a member speaks for nobody else")
				}
			}
		}
		if in := new(domain.CheckIn); decoded(in) {
			for _, copied := range in.Directives {
				d := &domain.Directive{ID: "d_pool", Text: "Run the tests.", State: domain.DirectiveActive}
				book := domain.Playbook{Rules: domain.DefaultSteeringRules(), Directives: []*domain.Directive{d}}
				book.Adopt(copied, time.Unix(0, 0))
				require.NotEmpty(t, d.Text)
				d.Prove([]domain.Sample{{Turns: 600, Corrected: 9}, {HeldOut: true, Turns: 600}}, book.Rules.Proof, time.Unix(0, 0))
				storable(t, d)
			}
		}
	})
}

func FuzzDecodingAnswers(f *testing.F) {
	var answer atomic.Pointer[string]
	fake := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, *answer.Load()) }))
	f.Cleanup(fake.Close)
	client := team.NewClient(config.Team{URL: fake.URL, Token: "t"})
	fuzzMessages(f, []message{{"feed", soundFeed}, {"check-in", soundInbox(`"heads":{}`, "d_own")}}, func(t *testing.T, m message) {
		if answer.Store(&m.body); m.route == "feed" {
			if feed, err := client.Feed(t.Context(), "p", 0); err == nil {
				storable(t, feed)
			}
		} else if inbox, err := client.CheckIn(t.Context(), domain.CheckIn{}); err == nil {
			storable(t, inbox)
			book := domain.Playbook{Rules: domain.DefaultSteeringRules(), Directives: inbox.Directives}
			section := book.NewSection("c", nil).Text
			require.LessOrEqual(t, len([]rune(section)), book.Rules.SectionChars)
			require.LessOrEqual(t, strings.Count(section, "</"), 1)
		}
	})
}

func TestTimesBeyondALedgersYearsAreClamped(t *testing.T) {
	var up domain.Upload
	require.NoError(t, json.Unmarshal([]byte(`{"talk":[{"started_at":"0000-01-01T00:00:00+14:00","events":[{"at":"9999-12-31T23:59:59-14:00"}],"live_since":`+when+`}]}`), &up))
	team.ClampTimes(&up)
	talk := up.Talk[0]
	require.Equal(t, []int{1, 9999, 2026}, []int{talk.StartedAt.UTC().Year(), talk.Events[0].At.UTC().Year(), talk.LiveSince.Year()})
}

var timeField = regexp.MustCompile(`"(?:\w+_)?(?:at|since|from|until)":("\d{4}-[^"]*")`)

// storable checks that a ledger could write a message, and read back each of its times.
func storable(t *testing.T, message any) {
	text, err := json.Marshal(message)
	require.NoError(t, err)
	for _, field := range timeField.FindAllSubmatch(text, -1) {
		var at time.Time
		if json.Unmarshal(field[1], &at) == nil {
			require.WithinRange(t, at, time.Time{}, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC))
		}
	}
}
