package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/home"
)

// modelChoice is init's flags for the model. The key has none, since any user can read a command line.
type modelChoice struct {
	backend, baseURL, model, keyFile string
}

func (m *modelChoice) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&m.backend, "backend", "", `"openai" for an endpoint, or "claude" for your logged-in claude program`)
	cmd.Flags().StringVar(&m.baseURL, "base-url", "", "an OpenAI-compatible endpoint")
	cmd.Flags().StringVar(&m.model, "model", "", "the model's name")
	cmd.Flags().StringVar(&m.keyFile, "api-key-file", "", "a file that holds the endpoint's key")
}

// modelFrom lays the flags over the variables, and those over the saved model.
func (c *cli) modelFrom(choice modelChoice) (config.LLM, error) {
	dir, err := c.home()
	if err != nil {
		return config.LLM{}, err
	}
	env := slices.Clone(c.env)
	for name, value := range map[string]string{"BACKEND": choice.backend, "BASE_URL": choice.baseURL, "MODEL": choice.model, "API_KEY_FILE": choice.keyFile} {
		if value != "" {
			env = append(env, "TACIT_LLM_"+name+"="+value)
		}
	}
	saved, err := config.Load(dir.Config(), nil)
	if err != nil {
		return config.LLM{}, err
	}
	cfg, err := config.Load(dir.Config(), env)
	if err != nil {
		return config.LLM{}, err
	}
	model := withoutLeftovers(cfg.LLM, saved.LLM, env)
	if model.APIKeyFile != "" {
		if model.APIKeyFile, err = filepath.Abs(model.APIKeyFile); err != nil {
			return model, err
		}
	}
	return model, checkChoice(model)
}

// withoutLeftovers drops what was saved for another back end. Above all, one host's key never goes to another.
func withoutLeftovers(model, saved config.LLM, env home.Env) config.LLM {
	given := func(name string) string { return env.Get("TACIT_LLM_" + name) }
	if given("BASE_URL") != "" && given("BACKEND") == "" && saved.Backend == config.BackendClaude {
		model.Backend = config.BackendOpenAI
	}
	if (model.Backend == config.BackendClaude) != (saved.Backend == config.BackendClaude) {
		model.Model = given("MODEL")
	}
	moved := model.MovedFrom(saved)
	if moved || given("API_KEY")+given("API_KEY_FILE") != "" {
		model.APIKey, model.APIKeyFile = given("API_KEY"), given("API_KEY_FILE")
	}
	if moved && given("HEADERS") == "" {
		model.Headers = nil
	}
	return model
}

func checkChoice(model config.LLM) error {
	switch _, err := model.Endpoint(); {
	case model.Backend == config.BackendClaude, model.BaseURL == "":
		return nil
	case err != nil:
		return err
	case model.Model == "":
		return errors.New("an endpoint needs a model's name too: pass --model")
	}
	return nil
}

// saveModel writes the model into config.toml, because a daemon that a hook starts ignores the variables.
func (c *cli) saveModel(model config.LLM) error {
	dir, err := c.home()
	if err != nil {
		return err
	}
	program, missing := exec.LookPath(model.Command)
	if !model.Configured() && (model.APIKey != "" || model.APIKeyFile != "" || model.Model != "") {
		c.notef("A key or a model's name is set but no base URL, and Tacit assumes no host. Pass --base-url.")
	} else if !model.Configured() && missing == nil &&
		c.confirm("No endpoint is set. Use your logged-in claude program for Tacit's own model calls? They count toward your plan.") == nil {
		model.Backend = config.BackendClaude
	}
	result := struct {
		Backend string `json:"backend"`
		Model   string `json:"model"`
	}{}
	if !model.Configured() {
		return c.emit(result, "Model: none. \"Remember that …\" works without one; the rest waits for `tacit init --base-url URL --model NAME`.")
	}

	result.Backend, result.Model = cmp.Or(model.Backend, config.BackendOpenAI), model.Model
	name := model.Model
	if model.Backend == config.BackendClaude {
		// The daemon's PATH is that of whichever shell woke it.
		name, model.Command = "your claude program", cmp.Or(program, model.Command)
		if missing != nil {
			c.notef("Work will wait until you mend this: %v", missing)
		}
	} else if _, err := model.Key(); err != nil {
		c.notef("Work will wait until you mend this: %v", err)
	}
	if err := config.Save(dir.Config(), func(cfg *config.Config) { cfg.LLM = model }); err != nil {
		return fmt.Errorf("save the model: %w", err)
	}
	return c.emit(result, "Model: %s, saved in %s", name, dir.Config())
}
