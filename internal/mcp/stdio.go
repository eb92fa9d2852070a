package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
)

const (
	maxRequestBytes = 16 << 20
	// lastAnswers is how long the calls in flight may take once the input has ended.
	lastAnswers = 30 * time.Second
)

// stdio carries one message a line. The SDK's own transport ends the session at a line that is broken
// or too long, and drops the calls in flight when the input ends; this one answers them all.
type stdio struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	life     context.Context
	end      context.CancelFunc

	mu  sync.Mutex
	out io.Writer
	// unanswered holds the calls in flight, and answered says that one has left it.
	unanswered map[jsonrpc.ID]bool
	answered   chan struct{}
}

func newStdio(in io.Reader, out io.Writer) *stdio {
	return &stdio{
		in: bufio.NewReaderSize(in, 64<<10), messages: make(chan jsonrpc.Message),
		out: out, unanswered: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1),
	}
}

func (s *stdio) Connect(ctx context.Context) (sdk.Connection, error) {
	s.life, s.end = context.WithCancel(ctx)
	go s.listen() // nothing can interrupt a read of standard input, so nobody waits for this
	return s, nil
}

func (s *stdio) SessionID() string { return "" }

func (s *stdio) Close() error {
	s.end()
	return nil
}

func (s *stdio) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case <-s.life.Done():
		return nil, io.EOF
	}
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err = s.out.Write(append(line, '\n'))
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(s.unanswered, response.ID)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (s *stdio) listen() {
	defer s.end()
	for s.life.Err() == nil {
		line, whole, err := s.readLine()
		if !whole {
			s.refuse(line, jsonrpc.CodeInvalidRequest, "the request is over the limit of 16 MiB")
		} else if line = bytes.Trim(line, " \t\r\n\ufeff"); len(line) > 0 {
			s.take(line)
		}
		if err != nil {
			s.awaitAnswers()
			return
		}
	}
}

// readLine returns the next line. Of one past the limit it keeps the start and the end, where its id may be.
func (s *stdio) readLine() (line []byte, whole bool, err error) {
	const kept = 1 << 10
	for whole, err = true, bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = s.in.ReadSlice('\n')
		if line = append(line, piece...); !whole || len(bytes.TrimRight(line, "\r\n")) > maxRequestBytes {
			line, whole = append(line[:kept], line[len(line)-kept:]...), false
		}
	}
	return line, whole, err
}

func (s *stdio) take(line []byte) {
	if !json.Valid(line) {
		s.refuse(line, jsonrpc.CodeParseError, "the line is not valid JSON")
		return
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		s.refuse(line, jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC message")
		return
	}
	// A subscription is answered only when it ends.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && call.Method != "subscriptions/listen" {
		s.mu.Lock()
		s.unanswered[call.ID] = true
		s.mu.Unlock()
	}
	select {
	case s.messages <- message:
	case <-s.life.Done():
	}
}

var closingID = domain.LazyRegexp(`"id"\s*:\s*(\d+|"[\w-]*")\s*}\s*$`)

// refuse answers a line that is no message, under its id if that opens or closes it.
func (s *stdio) refuse(line []byte, code int64, why string) {
	id := gjson.GetBytes(line, "id").Raw
	if found := closingID().FindSubmatch(line); !json.Valid([]byte(id)) {
		if id = ""; found != nil && json.Valid(found[1]) {
			id = string(found[1])
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = json.NewEncoder(s.out).Encode(struct { // a client that has gone ends the input too
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", json.RawMessage(cmp.Or(id, "null")), jsonrpc.Error{Code: code, Message: why}})
}

func (s *stdio) awaitAnswers() {
	ctx, cancel := context.WithTimeout(s.life, lastAnswers)
	defer cancel()
	for {
		s.mu.Lock()
		left := len(s.unanswered)
		s.mu.Unlock()
		if left == 0 {
			return
		}
		select {
		case <-s.answered:
		case <-ctx.Done():
			return
		}
	}
}
