package hook

import (
	"bufio"
	"context"
	"io"
	"net"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/spool"
)

// ask prints the daemon's answer, and tells the daemon that it did.
func (c *call) ask() error {
	notes, conversation := spool.Spool{Home: c.home}, domain.ConversationID(c.note.Client, c.note.Session)
	owe := func() {
		if c.request.Opening && c.request.Kind == SessionStart {
			_ = notes.Owe(conversation, c.request.Source) // a full disk is no reason to stay silent
		}
	}
	if c.request.Kind == Prompt {
		c.request.Source, c.request.Opening = notes.Owed(conversation)
	}
	c.request.Program, _ = home.FindProgram() // a running daemon answers without it
	conn, err := c.home.Dial(context.Background(), home.HookSocket)
	if err != nil {
		owe()
		if conn, err = c.launch(); err != nil {
			return err
		}
	}
	defer conn.Close()
	err = c.request.writeTo(conn)
	owe() // while the daemon works
	if err != nil {
		return err
	}
	response, err := c.await(conn)
	if err != nil {
		return err
	}
	if response.Print != "" {
		if _, err := io.WriteString(c.stdout, response.Print); err != nil {
			return err
		}
	}
	if response.Opened {
		notes.Paid(conversation)
	}
	_, err = conn.Write([]byte{1})
	return err
}

// launch starts the daemon and connects to it.
func (c *call) launch() (net.Conn, error) {
	if c.note.Path != "" && !c.noted {
		_, _ = spool.Spool{Home: c.home}.Put(c.note) // in case the daemon comes too late for this hook
	}
	launcher := home.Launcher{Home: c.home, Program: c.request.Program, Env: c.env, FromHook: true}
	switch c.request.Kind {
	case Stop:
		if err := launcher.Launch(); err != nil {
			return nil, err
		}
		return nil, net.ErrClosed // nothing to wait for: the daemon reads the spool
	case SessionStart:
		c.allow(max(c.timeouts.Start, c.timeouts.Usual))
		c.request.Patient = true
	}
	return launcher.Await(context.Background(), home.HookSocket)
}

func (c *call) await(conn net.Conn) (Response, error) {
	for answers := bufio.NewReader(conn); ; {
		response, err := readResponse(answers)
		if err != nil || response.Wait == 0 {
			return response, err
		}
		c.deadline.Reset(response.Wait + patience(c.timeouts.Usual))
	}
}
