package llm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/build"
	"github.com/tacit-memory/tacit/internal/config"
)

// endpoint is the back end for any OpenAI-compatible server.
type endpoint struct {
	cfg   config.LLM
	url   *url.URL
	extra map[string]json.RawMessage
	http  *http.Client

	mu      sync.Mutex
	dialect dialect
}

func newEndpoint(cfg config.LLM) (backend, error) {
	base, err := cfg.Endpoint()
	if err != nil {
		return nil, hold(domain.BadEndpoint, err)
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions") + "/chat/completions"
	e := &endpoint{cfg: cfg, url: base, http: &http.Client{
		// A redirect would carry the conversation to a host that the user never named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if err := json.Unmarshal([]byte(cmp.Or(cfg.ExtraBody, "{}")), &e.extra); err != nil {
		return nil, hold(domain.BadEndpoint, fmt.Errorf("llm.extra_body must be a JSON object: %w", err))
	}
	return e, nil
}

func (e *endpoint) complete(ctx context.Context, req Request) (Reply, error) {
	key, err := e.cfg.Key()
	if err != nil {
		return Reply{}, hold(domain.BadKey, err)
	}
	e.mu.Lock()
	spoken := e.dialect
	e.mu.Unlock()
	for {
		resp, body, err := e.post(ctx, key, req.Subject, e.body(req, spoken)) //nolint:bodyclose // post has read and closed it
		if err != nil {
			return Reply{}, err
		}
		if resp.StatusCode == http.StatusOK && !holdsError(body) {
			e.mu.Lock()
			e.dialect = spoken
			e.mu.Unlock()
			return parseReply(req, body)
		}
		f := parseFailure(resp.StatusCode, resp.Header, body)
		if key != "" {
			f.text = strings.ReplaceAll(f.text, key, "[key]")
		}
		if !spoken.adjust(f) {
			return Reply{}, f.err()
		}
	}
}

func (e *endpoint) post(ctx context.Context, key, subject string, body []byte) (*http.Response, []byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, nil, hold(domain.BadEndpoint, err)
	}
	req.Header = e.header(key, subject)
	resp, err := e.http.Do(req)
	if err != nil {
		return nil, nil, transportHold(err)
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(resp.Body, MaxReplyBytes+1))
	switch {
	case err != nil:
		return nil, nil, transportHold(err)
	case len(answer) > MaxReplyBytes:
		return nil, nil, errReplyLimit()
	}
	return resp, bytes.TrimSpace(answer), nil
}

func (e *endpoint) header(key, subject string) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"tacit/" + strings.TrimPrefix(build.Version(), "v")}}
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	if e.url.Hostname() == "opencode.ai" {
		header.Set("X-Opencode-Session", domain.NewID("s", subject))
	}
	for name, value := range e.cfg.Headers {
		header.Set(name, value)
	}
	return header
}

// transportHold classes a failure below HTTP. A name that does not resolve is retried, since
// that is also what a laptop without a network sees.
func transportHold(err error) error {
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err // the URL may hold a key
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return hold(domain.BadEndpoint, err)
	}
	return hold(domain.TurnFailed, err)
}
