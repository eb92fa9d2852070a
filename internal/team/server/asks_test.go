package server_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/team"
)

func (w *world) jobKinds() (kinds []domain.JobKind) {
	backlog, err := w.ledger.Backlog(w.t.Context())
	require.NoError(w.t, err)
	for _, jobs := range backlog {
		kinds = append(kinds, jobs.Kind)
	}
	return kinds
}

func TestARefusedDraftIsNeitherKeptNorRewrittenLater(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.unmanned.Store(true)
	ada := w.laptop("ada", shop)
	_, err := ada.Improve(t.Context(), ada.scope, "fix it")
	require.ErrorContains(t, err, string(team.NoWorker))

	require.NotContains(t, w.jobKinds(), domain.JobImprove)
	kept, err := w.ledger.Rewrites(t.Context(), domain.MemberID("ada"), 1)
	require.NoError(t, err)
	require.Empty(t, kept)
}

func TestAnalysesWaitInThePoolOnlyIfTheLaptopCannotDoThem(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		trigger domain.Trigger
		backend string
		waits   bool
	}{
		"analyze without a model": {domain.TriggerManual, "", true},
		"analyze with a model":    {domain.TriggerManual, config.BackendClaude, false},
		"learn with a model":      {domain.TriggerBootstrap, config.BackendClaude, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.unmanned.Store(true)
			ada := w.laptop("ada", shop)
			ada.Config.LLM.Backend = tt.backend
			ada.say("add a page")
			answer, err := ada.Analyse(t.Context(), tt.trigger, []string{"t_0"}, func(team.Analysed) {})
			require.NoError(t, err)
			require.Equal(t, team.NoWorker, answer.Reason)

			turnID := domain.Scope{PersonID: domain.MemberID("ada"), ProjectID: ada.scope.ProjectID}.Qualify("t_0")
			left, err := w.ledger.AnalysesOf(t.Context(), tt.trigger, []string{turnID})
			require.NoError(t, err)
			require.Equal(t, tt.waits, len(left) > 0)
			require.NotContains(t, w.jobKinds(), domain.JobLearn)
		})
	}
}
