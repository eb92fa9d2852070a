package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
)

// backend speaks one provider's protocol. A failed call may still return its usage.
type backend interface {
	complete(ctx context.Context, req Request) (Reply, error)
}

// Client is the configured Model. It is safe for concurrent use; share one in a process.
type Client struct {
	cfg     config.LLM
	backend backend
	// unusable says why there is no backend.
	unusable error
	meter    meter
	breaker  breaker
}

// New returns the client that cfg describes. Without a usable model, every call waits and says why.
func New(cfg config.Config, ledger Ledger) *Client {
	c := &Client{cfg: cfg.LLM}
	c.cfg.OutputTokens = min(c.cfg.OutputTokens, c.cfg.ContextTokens/4)
	switch {
	case c.cfg.Backend == config.BackendClaude:
		c.cfg.Model = cmp.Or(c.cfg.Model, "haiku")
		c.backend = &claude{cfg: c.cfg}
	case c.cfg.Configured():
		c.backend, c.unusable = newEndpoint(c.cfg)
	default:
		c.unusable = hold(domain.NoModel, whatIsMissing(c.cfg))
	}
	c.meter = meter{ledger: ledger, llm: c.cfg, budget: cfg.Budget}
	return c
}

func whatIsMissing(cfg config.LLM) error {
	switch {
	case cfg.BaseURL != "":
		return errors.New("an endpoint is set but no model: set llm.model or TACIT_LLM_MODEL")
	case cfg.APIKey != "" || cfg.APIKeyFile != "" || cfg.Model != "":
		return errors.New("no base URL is set, and Tacit assumes no host: set llm.base_url or TACIT_LLM_BASE_URL")
	}
	return nil
}

// Ready returns the *domain.HoldError that a background call would now meet before it reached
// the provider, the budget aside. It costs nothing.
func (c *Client) Ready() error {
	if c.unusable != nil {
		return c.unusable
	}
	return c.breaker.check(time.Now())
}

// Reset forgets the failure that stopped calls, so that the next one reaches the provider.
func (c *Client) Reset() { c.breaker.reset() }

// Room is the most tokens that a request may have, by the estimate of Request.Tokens.
func (c *Client) Room() int { return c.cfg.ContextTokens - c.cfg.OutputTokens }

// Complete implements Model.
func (c *Client) Complete(ctx context.Context, req Request) (Reply, error) {
	switch {
	case c.unusable != nil:
		return Reply{}, c.unusable
	case req.Tokens() > c.Room():
		return Reply{}, ErrTooLarge
	case req.Demand != domain.UserAsked:
		if err := c.breaker.admit(time.Now()); err != nil {
			return Reply{}, err
		}
	}
	return c.meter.record(ctx, req, func() (Reply, error) {
		ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout.Duration)
		defer cancel()
		reply, err := c.backend.complete(ctx, req)
		c.breaker.note(err, time.Now())
		return reply, err
	})
}

// Probe makes one small call to see that the model answers. Explain puts its error in words.
func (c *Client) Probe(ctx context.Context, personID string) error {
	_, err := c.Complete(ctx, Request{
		Caller: Caller{PersonID: personID, Purpose: domain.ForProbing, Demand: domain.UserAsked},
		System: "You are being checked for tool calling.",
		Prompt: "Call the tool ready with ok set to true.",
		Tools: []Tool{{
			Name: "ready", Description: "Say that you are ready.", Parameters: Object(Required("ok", Boolean(""))),
		}},
		LowEffort: true,
	})
	return err
}

// Explain describes a failure with the provider's own words, less the key. Show it only
// to the user who asked: it may quote a request, so it must not be logged or queued.
func Explain(err error) string {
	if held, ok := errors.AsType[*domain.HoldError](err); ok && held.Cause != nil {
		return fmt.Sprintf("%s: %s", held.Reason, printable(held.Cause.Error()))
	}
	return err.Error()
}
