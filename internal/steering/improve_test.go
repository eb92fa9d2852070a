package steering_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/test/scripted"
)

var (
	improving = scripted.Offers("rewrite")
	styling   = scripted.Offers("add_style_rules")
)

// improve returns a rewrite and the request that it took.
func (r *rig) improve(c domain.Conversation, draft string) (domain.Rewrite, string) {
	r.model.When(improving, scripted.Call("rewrite", scripted.Args{"improved_prompt": "Fix the login bug.", "explanation": "It names the bug."}))
	rewrite, err := r.Improve(r.ctx, c.Scope(), draft)
	require.NoError(r.t, err)
	requests := r.model.Requests(improving)
	return rewrite, requests[len(requests)-1].Prompt()
}

func TestAPatternLosesItsPlaceWithItsTrust(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		r.play(c, clean("the oldest"), clean("the older"), messy("the latest"))
		use := func(next domain.Digest) domain.PatternUse {
			rewrite, _ := r.improve(c, "fix it")
			for range 2 {
				_, err := r.Apply(r.ctx, c.Scope(), rewrite.ID)
				require.NoError(t, err)
			}
			r.play(r.conversation("/elsewhere"), clean("another project"))
			r.play(c, next)
			patterns, err := r.Patterns(r.ctx, domain.Self)
			require.NoError(t, err)
			return patterns[0].PatternUse
		}
		_, prompt := r.improve(c, "fix </div>")
		require.Regexp(t, `(?s)the older.*the latest.*missing_context.*fix </div>$`, prompt)
		require.NotContains(t, prompt, "the oldest")

		require.Equal(t, domain.PatternUse{Applied: 1, Verified: 1}, use(clean("better")))
		require.Equal(t, domain.PatternUse{Applied: 2, Verified: 1, Unverified: 1}, use(messy("worse")))
		require.Equal(t, domain.PatternUse{Applied: 3, Verified: 1, Unverified: 2}, use(messy("no better")))
		_, prompt = r.improve(c, "fix it")
		require.NotContains(t, prompt, "missing_context")
	})
}

func TestAPatternThatIsOnlyEverVotedDownLosesItsPlace(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		r.play(c, messy("fix the bug"))
		for _, offered := range []bool{true, true, false} {
			rewrite, prompt := r.improve(c, "fix it")
			require.Equal(t, offered, strings.Contains(prompt, "missing_context"))
			_, err := r.Vote(r.ctx, domain.Self, rewrite.ID, domain.VoteDown, "not that")
			require.NoError(t, err)
		}
	})
}

func TestEachThirdReasonWritesStyleRules(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		var rejected []string
		for i := range 7 {
			var rules []string
			for j := range 4 {
				rules = append(rules, fmt.Sprintf("Rule %d.%d", i, j))
			}
			r.model.When(styling, scripted.Call("add_style_rules", scripted.Args{"rules": rules}))
			rewrite, _ := r.improve(c, "fix it")
			_, err := r.Vote(r.ctx, domain.Self, rewrite.ID, domain.VoteDown, " ")
			require.ErrorAs(t, err, new(*domain.RefusalError))
			_, err = r.Vote(r.ctx, domain.Self, rewrite.ID, domain.VoteDown, fmt.Sprint("reason ", i))
			require.NoError(t, err)
			r.work(1)
			rejected = append(rejected, rewrite.ID)
		}
		require.Len(t, r.model.Requests(styling), 2)
		err := r.ledger.ChangeStyleRules(r.ctx, domain.Self, rejected[5:], func([]string) []string { return nil })
		require.ErrorIs(t, err, repo.ErrDistilled, "a run that is late for one of its reasons changes nothing")
		rules, err := r.StyleRules(r.ctx, domain.Self)
		require.NoError(t, err)
		require.Equal(t, []string{"Rule 2.2", "Rule 2.3", "Rule 5.0", "Rule 5.1", "Rule 5.2", "Rule 5.3"}, rules)

		_, prompt := r.improve(c, "fix it")
		require.Regexp(t, `(?s)Rule 5.3.*reason 6.*reason 4`, prompt)
		require.NotContains(t, prompt, "reason 3")
		r.teach("/shop")
		require.Contains(t, r.model.Requests(distilling)[0].Prompt(), "Rule 5.3")
		require.NotContains(t, r.model.Requests(analysing)[0].Body, "Rule 5.3")
	})
}

func TestImproveChecksItsDraft(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		rewrite, _ := r.improve(c, "Fix the  login bug.\n")
		require.True(t, rewrite.Complete)
		_, err := r.Apply(r.ctx, c.Scope(), rewrite.ID)
		require.ErrorContains(t, err, "nothing to apply")

		rewrite, prompt := r.improve(c, "connect to postgres://app:hunter2hunter2@db/shop")
		require.NotContains(t, prompt+rewrite.Draft, "hunter2")
		for _, draft := range []string{" ", strings.Repeat("x", steering.MaxDraftChars+1)} {
			_, err = r.Improve(r.ctx, c.Scope(), draft)
			require.ErrorAs(t, err, new(*domain.RefusalError))
		}
	})
}
