package hook

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/spool"
)

// ask prints the daemon's answer, and tells the daemon that it did.
func (c *call) ask() error {
	notes, conversation := spool.Spool{Home: c.home}, domain.ConversationID(c.note.Client, c.note.Session)
	if c.request.Opening {
		_ = notes.Owe(conversation, c.request.Source) // a full disk is no reason to stay silent
	} else if c.request.Kind == Prompt {
		c.request.Source, c.request.Opening = notes.Owed(conversation)
	}
	c.request.Program, _ = home.FindProgram() // a running daemon answers without it
	conn, err := c.connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	response, err := c.exchange(conn)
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

func (c *call) connect() (net.Conn, error) {
	conn, err := c.home.Dial(context.Background(), home.HookSocket)
	if err == nil {
		return conn, nil
	}
	if c.note.Path != "" {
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
		c.deadline.Reset(coldOpenPatience - time.Since(c.began))
	}
	return launcher.Await(context.Background(), home.HookSocket)
}

func (c *call) exchange(conn net.Conn) (Response, error) {
	if err := c.request.writeTo(conn); err != nil {
		return Response{}, err
	}
	for answers := json.NewDecoder(conn); ; {
		var response Response
		if err := answers.Decode(&response); err != nil || response.Wait == 0 {
			return response, err
		}
		c.deadline.Reset(response.Wait + patience)
	}
}
