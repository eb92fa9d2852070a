// Package scripted is an OpenAI-compatible server that answers as a test tells it to.
// It is the only part of Tacit's tests and benchmarks that is not the real thing.
package scripted

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Model is a running server. A request gets the next queued answer, else that of the
// newest rule that matches, else words that record nothing.
type Model struct {
	// URL is the base URL, ending in /v1.
	URL string

	server   *httptest.Server
	mu       sync.Mutex
	queue    []Answer
	rules    []rule
	requests []Request
}

type rule struct {
	match  Match
	answer Answer
}

// Name is the model's name in Env. The server answers to any.
const Name = "scripted"

// New starts a model that stops with the test.
func New(t testing.TB) *Model {
	m := Start()
	t.Cleanup(m.Close)
	return m
}

// Start starts a model on loopback. The caller closes it.
func Start() *Model {
	m := &Model{}
	m.server = httptest.NewServer(http.HandlerFunc(m.serve))
	m.URL = m.server.URL + "/v1"
	return m
}

// Close stops the server and cuts short any delayed answer.
func (m *Model) Close() {
	m.server.CloseClientConnections()
	m.server.Close()
}

// Env returns the variables that point Tacit at m.
func (m *Model) Env() []string {
	return []string{"TACIT_LLM_BASE_URL=" + m.URL, "TACIT_LLM_MODEL=" + Name}
}

// Next queues answers, one for each of the next requests.
func (m *Model) Next(answers ...Answer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue = append(m.queue, answers...)
}

// When gives answer to every request that matches.
func (m *Model) When(match Match, answer Answer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rules = append(m.rules, rule{match, answer})
}

// Always gives answer to every request, until a newer rule or Reset.
func (m *Model) Always(answer Answer) { m.When(All(), answer) }

// Reset drops the queue and the rules, and keeps the requests.
func (m *Model) Reset() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue, m.rules = nil, nil
}

// Requests returns the requests so far that pass every match.
func (m *Model) Requests(matches ...Match) []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.requests), func(r Request) bool { return !All(matches...)(r) })
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var req Request
	switch {
	case err != nil:
	case r.URL.Path == "/v1/chat/completions":
		req, err = parseRequest(r.Header, body)
	case r.URL.Path == anthropicPath:
		req = parseAnthropic(r.Header, body)
	case r.URL.Path == responsesPath:
		req = parseResponses(r.Header, body)
	case strings.HasSuffix(r.URL.Path, geminiSuffix):
		req = parseGemini(r.Header, body)
	default:
		http.NotFound(w, r)
		return
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.pick(req).reply(req).write(r.Context(), w, req)
}

func (m *Model) pick(req Request) Answer {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, req)
	if len(m.queue) > 0 {
		next := m.queue[0]
		m.queue = m.queue[1:]
		return next
	}
	for _, rule := range slices.Backward(m.rules) {
		if rule.match(req) {
			return rule.answer
		}
	}
	return Say("Nothing to record.")
}
