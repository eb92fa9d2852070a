package domain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

func TestContinuation(t *testing.T) {
	for prompt, want := range map[string]bool{
		"continue": true, "OK.": true, "Yes, go ahead please!": true, "please continue": true, "继续": true, "好的，继续吧": true,
		"continue where you left off": true, "yes do it": true, "ok let's go": true, "go ahead with the plan": true,
		"ok, now add a login page": false, "yes but use tabs": false, "okapi support": false, "go to bed": false, "": false,
		"ok ok ok ok ok ok ok": false, "继续添加登录页面": false, "对齐按钮": false, "do the rest": false,
	} {
		assert.Equal(t, want, domain.Continuation(prompt, domain.ContinuationWords), prompt)
	}
}

func TestTriggerRules_Fire(t *testing.T) {
	rules := domain.TriggerRules{ContinuationWords: 6, LongSteps: 15, Good: true, GoodPromptChars: 8}
	for name, tt := range map[string]struct {
		prompt                string
		steps, errors         int
		corrected, afterMessy bool
		want                  domain.Trigger
	}{
		"a clean turn":              {prompt: "add a page", steps: 14},
		"a long turn":               {prompt: "add a page", steps: 15, want: domain.TriggerAuto},
		"a messy turn":              {prompt: "add a page", errors: 1, want: domain.TriggerAuto},
		"a correction outranks it":  {prompt: "add a page", errors: 1, corrected: true, want: domain.TriggerCorrection},
		"never a continuation":      {prompt: "continue", errors: 1, corrected: true},
		"clean after messy":         {prompt: "添加一个登录页面", afterMessy: true, want: domain.TriggerGood},
		"seven characters are none": {prompt: "添加一个登录页", afterMessy: true},
	} {
		turn := domain.Digest{TurnText: domain.TurnText{Prompt: tt.prompt}, ModelSteps: tt.steps, ToolErrors: tt.errors}
		got, _ := rules.Fire(turn, tt.corrected, tt.afterMessy)
		assert.Equal(t, tt.want, got, name)
	}
}

func TestPatternUse_Trust(t *testing.T) {
	use := domain.PatternUse{Applied: 3, Accepted: 1, Verified: 2, Rejected: 1, Unverified: 1}
	require.InDelta(t, 0.75, use.Trust(), 1e-9)
	require.True(t, domain.PatternUse{Applied: 1, Rejected: 1}.Earns(2))
	require.False(t, domain.PatternUse{Applied: 2, Accepted: 1, Rejected: 1}.Earns(2))
}
