package repo_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func TestStandingPlaybook_ReadsAnEndedDirectiveOnlyIfItWasGiven(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		_, err := l.ChangePlaybook(t.Context(), repo.PlaybookChange{PersonID: domain.Self, KeepSlots: true, Apply: func(book *domain.Playbook, _ time.Time) error {
			book.Directives = []*domain.Directive{
				{ID: "off", State: domain.DirectiveActive, Off: true}, {ID: "retired", State: domain.DirectiveRetired, Off: true},
				{ID: "removed", State: domain.DirectiveRemoved}, {ID: "given", State: domain.DirectiveRemoved},
			}
			return nil
		}})
		require.NoError(t, err)
		book, err := l.StandingPlaybook(t.Context(), domain.Self, domain.SteeringRules{}, []domain.Given{{Subject: "given"}})
		require.NoError(t, err)
		require.Len(t, book.Directives, 2)
		require.Equal(t, []string{"off", "given"}, []string{book.Directives[0].ID, book.Directives[1].ID})
	})
}
