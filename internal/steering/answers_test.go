package steering_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestAnOddAnswerIsStoredOrFoundInvalid(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		turn := r.play(c, messy("fix the bug"))[0]
		for _, arguments := range steering.OddAnswers {
			r.model.Always(scripted.Func(func(req scripted.Request) scripted.Reply { return scripted.Call(req.Tools[0], arguments) }))
			usable := func(err error) bool {
				require.True(t, err == nil || errors.Is(err, llm.ErrInvalidAnswer), "%s: %v", arguments, err)
				return err == nil
			}
			_, err := r.Analyze(r.ctx, domain.Self, turn.ID)
			usable(err)
			if note, err := r.Enrich(r.ctx, c, "add a login page"); usable(err) {
				require.Equal(t, 1, strings.Count(note.Framed(), "</tacit-note>"))
				require.False(t, strings.ContainsFunc(note.Note, domain.Unseen), "the user can read all that the agent is told")
			}
			if rewrite, err := r.Improve(r.ctx, c.Scope(), "fix it"); usable(err) {
				_, err = r.Vote(r.ctx, domain.Self, rewrite.ID, domain.VoteDown, "too long")
				require.NoError(t, err)
			}
			r.work(1)
			_, err = r.Learn(r.ctx, domain.Self, func(steering.Learning) {})
			usable(err)
		}
		require.NotEmpty(t, r.directives())
	}, func(cfg *config.Config) {
		cfg.Enrichment.Enabled, cfg.Enrichment.Timeout.Duration, cfg.Steering.StyleEvery = true, time.Minute, 1
	})
}

func TestOnlyTheStartOfARunawayAnswerIsJudged(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		drafts := make([]scripted.Args, 5000)
		for i := range drafts {
			drafts[i] = scripted.Args{"text": fmt.Sprintf("Follow rule %d.", i)}
		}
		r.distills(drafts...)
		r.teach("/shop")
		require.Len(t, r.directives(), 4)
		require.Equal(t, 28, strings.Count(r.log.String(), "directive dropped"))
	})
}
