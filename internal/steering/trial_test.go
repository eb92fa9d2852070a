package steering_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestOnlyTurnsThatWereGivenTheCandidateCount(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		earlier := r.conversation("/shop")
		require.Empty(t, r.open(earlier, steering.Opening{}))
		r.teach("/shop")
		unprinted, given := r.conversation("/shop"), r.conversation("/shop")
		_, err := r.Open(r.ctx, unprinted, steering.Opening{})
		require.NoError(t, err)
		require.Contains(t, r.open(given, steering.Opening{}), runTests)
		require.Empty(t, r.open(earlier, steering.Opening{Blank: true}), "a conversation keeps the text it started with")

		headless, running := clean("add a page"), clean("add a page")
		headless.Headless, running.Ended = true, ""
		r.play(earlier, clean("add a page"))
		r.play(unprinted, clean("add a page"))
		r.capture(given, clean("add a page"), headless, clean("add a page"), running)
		r.work(8)
		require.Equal(t, "trial 2/10", r.directives()[0].Status)

		id := r.directives()[0].ID
		_, err = r.SwitchOff(r.ctx, domain.Self, id)
		require.NoError(t, err)
		changed, err := r.SwitchOn(r.ctx, domain.Self, id)
		require.NoError(t, err)
		require.Equal(t, domain.DirectiveQueued, changed.State)
		r.play(given, clean("add a page"))
		require.Equal(t, "trial 0/10", r.directives()[0].Status, "a new trial starts with new conversations")
	})
}

func TestATurnCountsHoweverLateItsSectionIsRecorded(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		r.teach("/shop")
		c := r.conversation("/shop")
		st, err := r.Open(r.ctx, c, steering.Opening{})
		require.NoError(t, err)
		r.capture(c, clean("add a page"))
		require.NoError(t, r.Delivered(r.ctx, c, st))
		r.work(1)
		require.Equal(t, "trial 1/10", r.directives()[0].Status)
	})
}

func TestTurnsFromBeforeTheSectionDoNotCount(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		r.teach("/shop")
		c := r.conversation("/shop")
		r.play(c, repeat(2, clean("add a page"))...)
		c, err := r.ledger.Conversation(r.ctx, c.ID)
		require.NoError(t, err)
		require.Contains(t, r.open(c, steering.Opening{}), runTests)
		r.play(c, clean("add a page"))
		require.Equal(t, "trial 1/10", r.directives()[0].Status)
	})
}

func TestAWorkspaceTrialHasItsOwnBaselineAndFollowsItsFolder(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		web := filepath.Join(t.TempDir(), "web")
		require.NoError(t, os.Mkdir(web, 0o700))
		r.play(r.conversation(web), repeat(17, clean("add a page"))...)
		other := r.conversation("/other")
		other.History = true
		r.play(other, repeat(20, messy("add a page"))...)
		r.distills(scripted.Args{"text": runTests, "workspace": "web"})
		r.teach(web)
		require.Equal(t, domain.Tally{Turns: 20, Corrected: 3, Tokens: 2000}, r.directives()[0].Trial.Baseline)
		require.Empty(t, r.open(r.conversation("/other"), steering.Opening{}))

		c := r.conversation(web)
		r.open(c, steering.Opening{})
		r.play(c, repeat(4, clean("add a page"))...)
		require.NoError(t, os.Remove(web))
		require.NoError(t, r.CheckFolders(r.ctx))
		require.Equal(t, "queued, trial 4/10 paused; not seen since 2026-06-03", r.directives()[0].Status)

		require.Contains(t, r.open(r.conversation(web), steering.Opening{}), runTests)
		require.Equal(t, "trial 4/10", r.directives()[0].Status)

		require.NoError(t, r.ledger.MergeProjects(r.ctx, c.ProjectID, other.ProjectID))
		r.work(1)
		require.Equal(t, "other", r.directives()[0].Scope)
		require.Equal(t, "trial 4/10", r.directives()[0].Status)
	})
}

func TestAForkIsOneUnitWithItsParent(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		added, err := r.Add(r.ctx, domain.Self, runTests, "")
		require.NoError(t, err)
		proof, err := r.StartProof(r.ctx, domain.Self, added.ID)
		require.NoError(t, err)
		for range 8 {
			parent, fork, orphan := r.conversation("/shop"), r.conversation("/shop"), r.conversation("/shop")
			text := r.open(parent, steering.Opening{})
			require.Equal(t, text, r.open(fork, steering.Opening{Fork: true, Parent: func() string { return parent.ID }}))
			require.Equal(t, text, r.open(orphan, steering.Opening{Fork: true}))
			for _, c := range []domain.Conversation{parent, fork, orphan} {
				r.capture(c, clean("add a page"))
			}
			samples, err := r.ledger.ProofSamples(r.ctx, proof.ID)
			require.NoError(t, err)
			require.Equal(t, domain.Sample{HeldOut: text == "", Turns: 2}, samples[len(samples)-1])
		}
	}, func(cfg *config.Config) { cfg.Proof.HoldOut = 0.5 })
}

func TestSwitchingOffEndsBothArmsAlike(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		added, err := r.Add(r.ctx, domain.Self, runTests, "")
		require.NoError(t, err)
		proof, err := r.StartProof(r.ctx, domain.Self, added.ID)
		require.NoError(t, err)
		byArm := map[bool]domain.Conversation{}
		for len(byArm) < 2 {
			c := r.conversation("/shop")
			byArm[r.open(c, steering.Opening{}) != ""] = c
			r.capture(c, clean("add a page"))
		}
		_, err = r.SwitchOff(r.ctx, domain.Self, added.ID)
		require.NoError(t, err)
		for given, c := range byArm {
			c, err := r.ledger.Conversation(r.ctx, c.ID)
			require.NoError(t, err)
			st, err := r.Update(r.ctx, c)
			require.NoError(t, err)
			require.Equal(t, given, strings.Contains(st.Text, "withdrawn"))
			require.NoError(t, r.Delivered(r.ctx, c, st))
			r.capture(c, clean("add a page"))
		}
		samples, err := r.ledger.ProofSamples(r.ctx, proof.ID)
		require.NoError(t, err)
		for _, sample := range samples {
			require.Equal(t, 1, sample.Turns)
		}
	})
}

func TestOneSettingTurnsSteeringOff(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		_, err := r.Add(r.ctx, domain.Self, runTests, "")
		require.NoError(t, err)
		r.teach("/shop")
		require.Empty(t, r.open(r.conversation("/shop"), steering.Opening{}))
		require.Zero(t, r.EnrichWait("add a login page"))
		require.Empty(t, r.model.Requests())
	}, func(cfg *config.Config) { cfg.Steering.Enabled, cfg.Enrichment.Enabled = false, true })
}
