package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/internal/home"
)

// Kind is the moment at which a hook runs.
type Kind string

// The four hooks.
const (
	SessionStart Kind = "session-start"
	Prompt       Kind = "prompt"
	Stop         Kind = "stop"
	ToolFailure  Kind = "tool-failure"
)

// Request is what a hook sends the daemon: a line of JSON, then the client's payload as it came.
// The daemon answers with Responses, and the hook with one byte once it has printed.
type Request struct {
	Kind   Kind
	Client string
	// Opening asks for the text that starts a conversation, and Source says why it starts.
	// A prompt asks when session-start could not print that text.
	Opening bool
	Source  string
	// Patient says that the hook had to wait for the daemon to start, and so has time to spare.
	Patient bool
	// Program is the binary that this hook would start, so that an older daemon can give way.
	Program home.Program
	Size    int
	Payload []byte `json:"-"`
}

// Response is the daemon's answer.
type Response struct {
	// Wait, if set, says that the answer needs a model and follows within this time.
	Wait  time.Duration `json:",omitempty"`
	Print string        `json:",omitempty"`
	// Opened says that the conversation is owed no opening text once Print is out.
	Opened bool `json:",omitempty"`
}

// writeTo and readResponse do without encoding/json for the same reason as readInput.
func (r Request) writeTo(w io.Writer) error {
	quoted := func(s string) []byte { return gjson.AppendJSONString(nil, s) }
	header := fmt.Appendf(nil, `{"Kind":%s,"Client":%s,"Opening":%t,"Source":%s,"Patient":%t,"Program":{"Path":%s,"Built":%s},"Size":%d}`+"\n",
		quoted(string(r.Kind)), quoted(r.Client), r.Opening, quoted(r.Source), r.Patient,
		quoted(r.Program.Path), quoted(r.Program.Built.UTC().Format(time.RFC3339Nano)), len(r.Payload))
	_, err := (&net.Buffers{header, r.Payload}).WriteTo(w)
	return err
}

func readResponse(r *bufio.Reader) (Response, error) {
	line, err := r.ReadString('\n')
	return Response{Wait: time.Duration(gjson.Get(line, "Wait").Int()), Print: gjson.Get(line, "Print").Str, Opened: gjson.Get(line, "Opened").Bool()}, err
}

// ReadRequest reads one request, within the limit on a hook's input.
func ReadRequest(r *bufio.Reader) (req Request, err error) {
	header, err := r.ReadSlice('\n')
	if err != nil {
		return req, err
	}
	if json.Unmarshal(header, &req) != nil {
		return req, errors.New("the request is not a hook's")
	}
	if req.Size < 0 || req.Size > MaxInput {
		return req, fmt.Errorf("the request is over the limit of %d MiB", MaxInput>>20)
	}
	req.Payload = make([]byte, req.Size)
	_, err = io.ReadFull(r, req.Payload)
	return req, err
}
