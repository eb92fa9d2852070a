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

func TestGrading_LeavesEndedDirectivesUnreadAndInTheirPlaces(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		change := repo.PlaybookChange{PersonID: domain.Self, Rules: domain.DefaultSteeringRules(), KeepSlots: true, Apply: func(book *domain.Playbook, _ time.Time) error {
			book.Directives = []*domain.Directive{
				{ID: "a", State: domain.DirectiveRetired}, {ID: "b", State: domain.DirectiveRemoved}, {ID: "c", State: domain.DirectiveQueued},
			}
			return nil
		}}
		_, err := l.ChangePlaybook(t.Context(), change)
		require.NoError(t, err)
		graded, err := l.ChangePlaybook(t.Context(), repo.PlaybookChange{PersonID: domain.Self, Rules: change.Rules, Grade: true})
		require.NoError(t, err)
		require.Len(t, graded.Directives, 1)

		book, err := l.Playbook(t.Context(), domain.Self, change.Rules)
		require.NoError(t, err)
		var states []domain.DirectiveState
		for _, d := range book.Directives {
			states = append(states, d.State)
		}
		require.Equal(t, []domain.DirectiveState{domain.DirectiveRetired, domain.DirectiveRemoved, domain.DirectiveCandidate}, states)
	})
}
