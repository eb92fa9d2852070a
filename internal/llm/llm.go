// Package llm is Tacit's one way to a language model. It hides the back ends and their
// quirks, records every call, and turns every failure into one that callers can act on.
package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// MaxReplyBytes is the limit on a model's reply.
const MaxReplyBytes = 8 << 20

// maxReplyCalls is far past any sane reply. Each call takes a kilobyte to read, however short it is.
const maxReplyCalls = 1000

// Failures that no retry of the same request can mend.
var (
	ErrTooLarge = errors.New("the request is too large for the model")
	ErrRefused  = errors.New("the provider refused the content")
)

// Model answers one request. An error is ErrTooLarge, ErrRefused or a *domain.HoldError,
// and its text never quotes the provider.
type Model interface {
	Complete(ctx context.Context, req Request) (Reply, error)
}

// Caller says on whose account, and why, a call is made.
type Caller struct {
	PersonID string
	Purpose  domain.Purpose
	Demand   domain.Demand // domain.Background if empty
	Subject  string        // the id of the batch or turn
}

// Request is a turn so far. Providers cache System and Tools, so keep them the same bytes.
type Request struct {
	Caller
	System string
	Tools  []Tool
	Prompt string
	Rounds []Round
	// LowEffort asks for little reasoning where the provider allows it.
	LowEffort bool
}

// Round is an earlier reply of this turn and what Tacit said to it.
type Round struct {
	Reply Reply
	// Results answers each of Reply.Calls, in order. Note follows them as a user message.
	Results []string
	Note    string
}

// text is what Tacit said in r, for a model that cannot be sent tool messages.
func (r Round) text() string {
	var out strings.Builder
	for i, call := range r.Reply.Calls {
		fmt.Fprintf(&out, "Result of %s:\n%s\n\n", call.Name, r.Results[i])
	}
	return strings.TrimSpace(out.String() + r.Note)
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  Schema `json:"parameters"`
}

// Reply is what the model said.
type Reply struct {
	Text  string
	Calls []Call
	// RunID names the call's record in the ledger.
	RunID string

	usage *domain.Usage
	cost  *float64
	// replay is the provider's own form of the reply, reasoning included, which some demand back.
	replay json.RawMessage
	// written says that Calls were found in Text, so the provider knows of none.
	written bool
}

// Call is one use of a tool. Arguments is as the model wrote it, and may not be JSON.
type Call struct {
	Name      string
	Arguments string

	id string
}

func hold(reason domain.Reason, cause error) error {
	return &domain.HoldError{Reason: reason, Cause: cause}
}

// encode returns compact JSON for a value that cannot fail to encode. It leaves <, > and &
// as they are, since escapes would cost tokens wherever the JSON is shown as text.
func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(out.Bytes())
}
