// Package mcp lets an agent search and add to the memory of its project, over the Model Context Protocol.
package mcp

import (
	"context"
	"errors"
	"io"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/internal/recall"
)

const (
	usualResults = 5
	mostResults  = 25
)

// Server serves one project.
type Server struct {
	Memory  memory.Service
	Sizes   config.Memory
	Place   domain.Place
	Version string
	// OffLimits reports whether the user has by now told Tacit never to read the place.
	OffLimits func() (bool, error)

	files memory.Files
}

// Serve answers the requests on in until it ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "tacit", Version: s.Version}, &sdk.ServerOptions{
		Instructions: "Tacit holds what was said and found in this project's earlier conversations, as quoted cards. " +
			"Search it before asking the user about a past decision, a convention or an error that may have been met before.",
	})
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds := &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	addTool(s, server, "search", "Find this project's memory cards: decisions, gotchas, facts, and the user's preferences and habits.", reads, s.search)
	addTool(s, server, "show", "Show one card with its quotes and links.", reads, s.show)
	addTool(s, server, "history", "List the versions of a card, oldest first.", reads, s.history)
	addTool(s, server, "remember", "Record a decision or a gotcha of your own for later conversations. It is marked as an agent's. "+
		"What the user says is captured by itself, in their words: do not repeat it here.", adds, s.remember)
	addTool(s, server, "flag", "Flag a card as wrong or out of date. The user decides in review; until then it stays.", adds, s.flag)
	err := server.Run(ctx, newStdio(in, out))
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// addTool registers a tool whose result is text. An error goes back to the agent, which may fix its call.
func addTool[In any](s *Server, server *sdk.Server, name, description string, hints *sdk.ToolAnnotations, run func(context.Context, domain.Scope, In) (string, error)) {
	sdk.AddTool(server, &sdk.Tool{Name: name, Description: description, Annotations: hints},
		func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
			// The server lasts as long as its conversation, in which the project may be merged into another.
			workspace, err := s.Memory.Ledger.Workspace(ctx, s.Place)
			if err != nil {
				return nil, nil, err
			}
			text, err := run(ctx, domain.Scope{PersonID: domain.Self, ProjectID: workspace.ProjectID}, in)
			if err != nil {
				return nil, nil, err
			}
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
		})
}

type searchInput struct {
	Query string `json:"query"           jsonschema:"a few words, a question, an identifier or an error message"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most cards to return; 5 if left out, 25 at most"`
	AsOf  string `json:"as_of,omitempty" jsonschema:"a date such as 2026-11-03, to search the cards as they stood on that day"`
}

func (s *Server) search(ctx context.Context, scope domain.Scope, in searchInput) (string, error) {
	asOf, err := memory.ParseAsOf(in.AsOf)
	if err != nil {
		return "", err
	}
	if in.Limit < 1 {
		in.Limit = usualResults
	}
	matches, err := s.Memory.Search(ctx, recall.Query{Text: in.Query, Scope: scope, Limit: min(in.Limit, mostResults), AsOf: asOf})
	if err != nil || len(matches) == 0 {
		return "No card matches.", err
	}
	var texts []string
	for _, match := range matches {
		entry, err := s.Memory.Entry(ctx, scope, match.Card)
		if err != nil {
			return "", err
		}
		entry.Missing = s.files.Missing(s.Place.Folder, entry.Card)
		texts = append(texts, entry.Brief(s.Sizes))
	}
	return memory.Records(texts...), nil
}

type cardInput struct {
	ID string `json:"id" jsonschema:"the card's id"`
}

func (s *Server) show(ctx context.Context, scope domain.Scope, in cardInput) (string, error) {
	entry, err := s.Memory.Show(ctx, scope, in.ID)
	entry.Missing = s.files.Missing(s.Place.Folder, entry.Card)
	leftOut := max(len(entry.Quotes), len(entry.Replaced), len(entry.Linked)) > mostResults
	entry.Quotes, entry.Linked = memory.FirstAndLatest(entry.Quotes, mostResults), entry.Linked[:min(len(entry.Linked), mostResults)]
	entry.Replaced = entry.Replaced[:min(len(entry.Replaced), mostResults)]
	return memory.Records(entry.Whole()) + more(leftOut, "show"), err
}

// more tells the agent where the rest is. A whole history could fill its context, or lose its newest end to the client's cap.
func more(leftOut bool, command string) string {
	if !leftOut {
		return ""
	}
	return "\nSome is left out; `tacit " + command + " ID` prints all."
}

func (s *Server) history(ctx context.Context, scope domain.Scope, in cardInput) (string, error) {
	versions, err := s.Memory.History(ctx, scope, in.ID)
	var texts []string
	for _, card := range memory.FirstAndLatest(versions, mostResults) {
		texts = append(texts, memory.Entry{Card: card}.Brief(s.Sizes))
	}
	return memory.Records(texts...) + more(len(texts) < len(versions), "history"), err
}

type rememberInput struct {
	Bucket    string `json:"bucket"              jsonschema:"decision or gotcha; the other buckets need the user's own words"`
	Title     string `json:"title"               jsonschema:"the fact, in one line"`
	Body      string `json:"body,omitempty"      jsonschema:"detail, if any is needed"`
	Rationale string `json:"rationale,omitempty" jsonschema:"required for a decision: why it was made"`
	Symptom   string `json:"symptom,omitempty"   jsonschema:"required for a gotcha: what goes wrong, with the error's words"`
	Fix       string `json:"fix,omitempty"       jsonschema:"required for a gotcha: what to do about it"`
}

func (s *Server) remember(ctx context.Context, scope domain.Scope, in rememberInput) (string, error) {
	if err := s.checkCapturing(ctx, scope); err != nil {
		return "", err
	}
	bucket, err := domain.ParseBucket(in.Bucket)
	if err != nil {
		return "", err
	}
	card := domain.Card{
		Bucket: bucket, Title: in.Title, Body: in.Body, Origin: domain.ByAgent, Branch: place.Of(s.Place.Folder).Branch,
		Fields: domain.Fields{Rationale: in.Rationale, Symptom: in.Symptom, Fix: in.Fix},
		Quotes: []domain.Quote{{Role: domain.RoleAssistant, Text: strings.TrimSpace(in.Title + "\n" + in.Body)}},
	}
	if err := bucket.Admits(card.Quotes); err != nil { // the cause that matters comes before any missing field
		return "", err
	}
	filing, err := s.Memory.Add(ctx, scope, card)
	if filing.Outcome == domain.Duplicate {
		return "Already known as " + filing.Card.ID + ".", err
	}
	return "Recorded as " + filing.Card.ID + ", marked as written by an agent.", err
}

type flagInput struct {
	ID     string `json:"id"     jsonschema:"the card's id"`
	Reason string `json:"reason" jsonschema:"what shows that it is wrong"`
}

func (s *Server) flag(ctx context.Context, scope domain.Scope, in flagInput) (string, error) {
	if err := s.checkCapturing(ctx, scope); err != nil {
		return "", err
	}
	review, err := s.Memory.Flag(ctx, scope, in.ID, in.Reason)
	return "Flagged as " + review.ID + ". The user will see it in `tacit review`.", err
}

// checkCapturing keeps an agent from storing what the user has told Tacit not to read.
func (s *Server) checkCapturing(ctx context.Context, scope domain.Scope) error {
	here := domain.Conversation{Workspace: domain.Workspace{ProjectID: scope.ProjectID}, Folder: s.Place.Folder}
	paused, err := s.Memory.Ledger.Paused(ctx, here)
	if err != nil {
		return err
	}
	offLimits, err := s.OffLimits()
	if paused || offLimits {
		return errors.New("nothing was stored: the user has paused Tacit, or keeps it out of this folder")
	}
	return err
}
