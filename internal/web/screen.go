package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
)

// screen is one address. GET shows it, and POST runs the action that the field "do" names.
type screen struct {
	// template is the name of its file, and section its place in the navigation.
	template, section, title string
	load                     loader
	actions                  map[string]action
}

// loader returns what a template shows.
type loader func(context.Context, request) (any, error)

// shows lets each screen load a view of its own type.
func shows[View any](load func(context.Context, request) (View, error)) loader {
	return func(ctx context.Context, r request) (any, error) { return load(ctx, r) }
}

type action func(context.Context, request) (outcome, error)

// outcome is what follows an action that went well.
type outcome struct {
	notice string
	// to is the path to go to, and anchor the place in it. Without a path the user stays on the screen.
	to, anchor string
}

// page is what every template is given.
type page struct {
	request
	Template, Section, Title string
	Notice, Problem          string
	// Pulse is how many milliseconds an open page leaves between its signs of life.
	Pulse int64
	View  any
}

// notice carries one line from an action to the screen that follows it.
type notice struct{ atomic.Pointer[string] }

func (n *notice) take() string { return *cmp.Or(n.Swap(nil), new("")) }

func missing() screen {
	return screen{load: func(context.Context, request) (any, error) { return nil, domain.ErrNotFound }}
}

func (s *Site) visit(w http.ResponseWriter, r *http.Request, sc screen) {
	if err := r.ParseForm(); errors.As(err, new(*http.MaxBytesError)) {
		http.Error(w, tooLarge, http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, "The request is malformed: "+err.Error(), http.StatusBadRequest)
		return
	} else if strings.Contains(r.RequestURI, "%00") || holdsNUL(r.PostForm) {
		http.Error(w, "The request holds a NUL character, which Tacit cannot store.", http.StatusBadRequest)
		return
	}
	req := request{ID: r.PathValue("id"), Query: r.URL.Query(), Form: r.PostForm}
	act, known := sc.actions[req.field("do")]
	switch {
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		s.show(w, r, sc, req, nil)
	case r.Method != http.MethodPost || !known:
		http.Error(w, "This screen has no such action.", http.StatusMethodNotAllowed)
	default:
		done, err := act(r.Context(), req)
		if err != nil {
			s.show(w, r, sc, req, err)
			return
		}
		_ = s.Ring(r.Context()) // the sweep does the same, and reports a failure
		s.notice.Store(&done.notice)
		http.Redirect(w, r, s.after(r, done), http.StatusSeeOther)
	}
}

func holdsNUL(form url.Values) bool {
	for name, values := range form {
		if strings.Contains(name, "\x00") || strings.Contains(strings.Join(values, ""), "\x00") {
			return true
		}
	}
	return false
}

func (s *Site) after(r *http.Request, done outcome) string {
	address := r.URL.RequestURI()
	if done.to != "" {
		address = s.root + done.to
	}
	if done.anchor != "" {
		address += "#" + url.PathEscape(done.anchor)
	}
	return address
}

// show renders a screen, below the failure of an action if there was one.
func (s *Site) show(w http.ResponseWriter, r *http.Request, sc screen, req request, failure error) {
	const slowestPulse = 20 * time.Second
	p := page{
		request: req, Template: sc.template, Section: sc.section, Title: sc.title,
		Pulse: min(slowestPulse, s.Config.Daemon.IdleExit.Duration/4).Milliseconds(),
	}
	if r.Header.Get("Sec-Fetch-Dest") != "empty" { // the script's refresh shows no notice
		p.Notice = s.notice.take()
	}
	view, err := sc.load(r.Context(), req)
	status := http.StatusOK
	switch {
	case errors.Is(err, domain.ErrNotFound):
		status, p.Template, p.Title = http.StatusNotFound, "missing", "Not found"
	case err != nil:
		status, p.Template, p.Problem = http.StatusInternalServerError, "broken", s.explain(err)
	case failure != nil:
		status, p.Problem = http.StatusUnprocessableEntity, s.explain(failure)
	}
	p.View = view

	var html strings.Builder
	if err := s.templates().ExecuteTemplate(&html, p.Template+".html", p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	// Escaping lets through the characters that hide or reorder text, and the user must read what the agent does.
	_, _ = io.WriteString(w, domain.Visible(strings.ReplaceAll(html.String(), "\r\n", "\n"))) // the client may have gone
}

// explain puts a failure in words for the user who caused it.
func (s *Site) explain(err error) string {
	text := llm.Explain(err)
	if refusal, ok := errors.AsType[*domain.RefusalError](err); ok {
		text = refusal.Why
	} else if held, ok := errors.AsType[*domain.HoldError](err); ok && held.Cause == nil {
		text = cmp.Or(held.Reason.Advice(), text)
	} else if errors.Is(err, context.Canceled) {
		text = "Tacit was reloading or stopping; try again"
	}
	return s.Redactor.Text(text)
}
