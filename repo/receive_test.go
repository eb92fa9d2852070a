package repo_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func TestReceive_ManyForgettingsShareOneScanOfTheProject(t *testing.T) {
	const few, many = 20, domain.MaxUploadItems + 20
	ids := func(prefix string) (all []string) {
		for i := range few {
			all = append(all, fmt.Sprint(prefix, i))
		}
		return all
	}
	for name, tt := range map[string]struct {
		said, scans int
		upload      domain.Upload
	}{
		"cards":         {few, 1, domain.Upload{ForgottenCards: ids("c_")}},
		"conversations": {few, 1, domain.Upload{ForgottenConversations: ids("s_")}},
		"the project":   {many, 2, domain.Upload{Withdraw: true}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, ctx := repotest.Postgres(t), t.Context()
			ada := domain.Scope{PersonID: domain.MemberID("ada"), ProjectID: shop.ProjectID}
			bo := domain.Scope{PersonID: domain.MemberID("bo"), ProjectID: shop.ProjectID}
			require.NoError(t, l.AddMember(ctx, "ada", "a"))
			var given domain.Upload
			for i := range tt.said {
				card := decisionSaid(fmt.Sprint("c_", i), fmt.Sprintf("shard %d is special", i), 1)
				card.Quotes[0].ConversationID = fmt.Sprint("s_", i)
				given.Cards = append(given.Cards, domain.SharedCard{Card: card})
			}
			_, err := l.Receive(ctx, ada, given)
			require.NoError(t, err)
			_, err = l.Receive(ctx, bo, domain.Upload{Talk: []domain.Talk{{ConversationID: "s", Events: []domain.Event{
				{ID: "1", Role: domain.RoleAssistant, Text: "Hello.\nSo shard 0 is special.\nAnd shard 19 is special."},
			}}}})
			require.NoError(t, err)

			scans, reviewScans := l.CountStatements("text FROM events WHERE conversation_id IN"), l.CountStatements(`"cards" FROM "reviews"`)
			histories := l.CountStatements("WITH RECURSIVE")
			_, err = l.Receive(ctx, ada, tt.upload)
			require.NoError(t, err)
			require.Equal(t, []int{tt.scans, tt.scans}, []int{*scans, *reviewScans})
			require.Len(t, tt.upload.ForgottenCards, *histories)
			require.Equal(t, "Hello.\n", wordsLeft(t, l, bo.Qualify("s")))
			totals, err := l.Totals(ctx)
			require.NoError(t, err)
			require.Zero(t, totals.Cards)
		})
	}
}
