package web

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// patience is how long a client may take to send a request, or to take a response.
const patience = 10 * time.Second

// Address is where the page is.
type Address struct {
	// URL holds the token, and works until the daemon ends.
	URL string `json:"url"`
	// Once leads to URL one time. It is what a browser is started with, since other users can read its arguments.
	Once string `json:"-"`
}

// Gate is a loopback port that only the holder of its token can use. It listens once Open is called.
//
// The token is the first part of every path. A cookie would be sent to every other port of 127.0.0.1.
type Gate struct {
	token   string
	tickets tickets
	handler func(root string) http.Handler

	mu   sync.Mutex
	http *http.Server
	port string
}

// NewGate returns a gate before a handler, all of whose paths begin with root.
func NewGate(handler func(root string) http.Handler) *Gate {
	return &Gate{token: secret(), handler: handler}
}

func secret() string { return strings.ToLower(rand.Text()) }

// Open starts listening on loopback, unless g does already.
func (g *Gate) Open() (Address, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.http == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return Address{}, fmt.Errorf("open a port for the page: %w", err)
		}
		_, g.port, _ = net.SplitHostPort(listener.Addr().String())
		g.http = &http.Server{
			Handler: g.guard(g.handler(g.root())), DisableGeneralOptionsHandler: true,
			ReadTimeout: patience, IdleTimeout: 2 * time.Minute,
		}
		go g.http.Serve(listener) //nolint:errcheck // it returns when Close is called
	}
	origin := "http://127.0.0.1:" + g.port
	return Address{URL: origin + g.root() + "/", Once: origin + g.tickets.issue()}, nil
}

// Close stops listening.
func (g *Gate) Close() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.http == nil {
		return nil
	}
	return g.http.Close()
}

func (g *Gate) root() string { return "/" + g.token }
