package web

import (
	"context"
	"errors"
	"strconv"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
)

type settingsView struct {
	Groups []settingGroup
	File   string
}

func (s *Site) settings() screen {
	return screen{template: "settings", section: "settings", title: "Settings", load: shows(s.loadSettings), actions: map[string]action{
		"save": s.saveSettings,
	}}
}

func (s *Site) loadSettings(context.Context, request) (v settingsView, err error) {
	saved, err := config.Load(s.Home.Config(), nil)
	if err != nil {
		return v, err
	}
	running := s.Config
	v = settingsView{Groups: settingsOf(&running), File: s.Home.Config()}
	for g, group := range settingsOf(&saved) {
		for i, inFile := range group.Settings {
			shown := &v.Groups[g].Settings[i]
			shown.Overridden = shown.Value != inFile.Value
		}
	}
	return v, nil
}

// saveSettings writes only what the user changed in the form, so that it undoes no edit of the file made meanwhile.
func (s *Site) saveSettings(_ context.Context, r request) (outcome, error) {
	if err := applySettings(r, new(config.Default())); err != nil {
		return outcome{}, err
	}
	done := outcome{notice: "Saved, and in effect."}
	err := config.Save(s.Home.Config(), func(c *config.Config) {
		before := c.LLM
		_ = applySettings(r, c) // it passed above
		if c.LLM.DropKeyOf(before) {
			done.notice += " The old host's key was dropped, so that it cannot reach the new one."
		}
	})
	if err == nil {
		s.Reload()
	}
	return done, err
}

func applySettings(r request, c *config.Config) error {
	for _, group := range settingsOf(c) {
		for _, setting := range group.Settings {
			// A switch sends "true" when it is on, and then a hidden "false" in any case.
			if !r.Form.Has(setting.Key) || r.Form.Has("was."+setting.Key) && r.field(setting.Key) == r.field("was."+setting.Key) {
				continue
			}
			if err := setting.set(r.field(setting.Key)); errors.As(err, new(*strconv.NumError)) {
				return domain.Refuse("%s: %q is not a value that it takes", setting.Label, r.field(setting.Key))
			} else if err != nil {
				return domain.Refuse("%s: %v", setting.Label, err)
			}
		}
	}
	return nil
}

// settingsOf lists the settings that people usually change. The rest are in config.toml.
func settingsOf(c *config.Config) []settingGroup {
	return []settingGroup{
		{"Model", []setting{
			choice(&c.LLM.Backend, "", config.BackendOpenAI, config.BackendClaude).
				named("llm.backend", "Back end", "Any OpenAI-compatible endpoint, or your own logged-in claude program."),
			endpoint(&c.LLM.BaseURL).named("llm.base_url", "Base URL", "Such as http://localhost:11434/v1. Redacted text is sent there."),
			plain(&c.LLM.Model).named("llm.model", "Model name", "As the endpoint knows it."),
			hiddenText(&c.LLM.APIKey).named("llm.api_key", "API key", "Never shown. A local server needs none."),
			decimal(&c.LLM.InputPrice).named("llm.input_price", "Input price", "US dollars for a million tokens, to show what Tacit costs."),
			decimal(&c.LLM.OutputPrice).named("llm.output_price", "Output price", "US dollars for a million tokens."),
		}},
		{"Daily caps", []setting{
			whole(&c.Budget.DailyTokens).named("budget.daily_tokens", "Background tokens", "Work past the cap waits for tomorrow."),
			whole(&c.Steering.DailyAnalyses).named("steering.daily_analyses", "Automatic analyses", "Those that you ask for do not count."),
		}},
		{"Memory", []setting{
			whole(&c.Memory.WhisperCards).named("memory.whisper_cards", "Cards for one prompt", "The most that are whispered. Usually none is."),
			whole(&c.Memory.StandingChars).named("memory.standing_chars", "Standing preferences", "Characters of your own words that open a conversation."),
			span(&c.Memory.KeepEvents).named("memory.keep_events", "Keep uncited events", "How long text that no card quotes is kept, as in 7d."),
			lines(&c.Capture.NeverRead).named("capture.never_read", "Folders never to read", "One a line, from / or ~/."),
		}},
		{"Steering", []setting{
			toggle(&c.Steering.Enabled).named("steering.enabled", "Steer the agent", "Learn directives from turns that went wrong, and give them to the agent."),
			toggle(&c.Steering.ApproveDirectives).named("steering.approve_directives", "Approve each directive", "A learned directive waits until you start its trial."),
			toggle(&c.Steering.LearnFromGood).named("steering.learn_from_good", "Learn from good turns", "Analyse a clean turn that follows a messy one."),
			toggle(&c.Proof.Enabled).named("proof.enabled", "Hold out for proof", "Leave a directive out of some conversations, to measure whether it helps."),
			toggle(&c.Enrichment.Enabled).named("enrichment.enabled", "Enrich prompts", "A model adds a note beside each prompt, which waits for it a few seconds at most."),
		}},
		{"Daemon", []setting{
			span(&c.Daemon.IdleExit).named("daemon.idle_exit", "Leave when idle for", "The next hook starts it again. An open page keeps it."),
		}},
	}
}
