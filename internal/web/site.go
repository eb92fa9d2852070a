package web

import (
	"context"
	"embed"
	"html/template"
	"net/http"
	"sync"

	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/memory"
)

//go:embed assets templates
var files embed.FS

// Daemon is what the page needs of the process that serves it.
type Daemon struct {
	*app.App
	// Touch notes that someone is using the daemon, and Reload has it take in a changed config.toml.
	Touch, Reload func()
	// Ring starts the work that is due, and CatchUp returns once the transcripts are read to their ends.
	Ring, CatchUp func(context.Context) error
	// Queues returns asynqmon, to be served below a path.
	Queues func(path string) http.Handler
}

// Site is the screens over one run of the daemon. It costs nothing until the first request.
type Site struct {
	Daemon
	root   string
	notice *notice
	// life ends with the run, which then waits for busy.
	life context.Context
	busy sync.WaitGroup

	routes       func() http.Handler
	templates    func() *template.Template
	learner      learner
	projectFiles memory.Files
}

func newSite(life context.Context, d Daemon, root string, notice *notice) *Site {
	s := &Site{Daemon: d, root: root, notice: notice, life: life}
	s.routes = sync.OnceValue(s.route)
	s.templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(s.funcs()).ParseFS(files, "templates/*.html"))
	})
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Touch()
	s.routes().ServeHTTP(w, r)
}

func (s *Site) screens() map[string]screen {
	return map[string]screen{
		"/{$}":                s.overview(),
		"/memory":             s.cards(),
		"/memory/cards/{id}":  s.card(),
		"/memory/review":      s.review(),
		"/memory/intents":     s.intents(),
		"/memory/whispers":    s.whispers(),
		"/directives":         s.directives(),
		"/directives/{id}":    s.directive(),
		"/proof":              s.proofs(),
		"/conversations":      s.conversations(),
		"/conversations/{id}": s.conversation(),
		"/improve":            s.improve(),
		"/settings":           s.settings(),
		"/":                   missing(),
	}
}

func (s *Site) route() http.Handler {
	mux := http.NewServeMux()
	for path, screen := range s.screens() {
		mux.HandleFunc(s.root+path, func(w http.ResponseWriter, r *http.Request) { s.visit(w, r, screen) })
	}
	assets := http.StripPrefix(s.root, http.FileServerFS(files))
	mux.HandleFunc(s.root+"/assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "private, max-age=86400") // another build has another token
		assets.ServeHTTP(w, r)
	})
	mux.HandleFunc(s.root+"/pulse", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	queues := sync.OnceValue(func() http.Handler { return s.Queues(s.root + "/queues") })
	mux.HandleFunc(s.root+"/queues/", func(w http.ResponseWriter, r *http.Request) { queues().ServeHTTP(w, r) })
	return mux
}
