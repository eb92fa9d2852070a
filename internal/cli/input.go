package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/tacit-memory/tacit/domain"
)

// unlessInterrupted ends the wait for a read at Ctrl-C. The read itself cannot be ended.
func unlessInterrupted(interrupted <-chan struct{}, read func() ([]byte, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-interrupted:
		return nil, errors.New("interrupted")
	}
}

type interruptible struct {
	in          io.Reader
	interrupted <-chan struct{}
}

func (r interruptible) Read(p []byte) (int, error) {
	own := make([]byte, len(p)) // the read may outlive this call, so it must not hold p
	data, err := unlessInterrupted(r.interrupted, func() ([]byte, error) {
		n, err := r.in.Read(own)
		return own[:n], err
	})
	return copy(p, data), err
}

// ask returns the line that answers a question.
func (c *cli) ask(question string) (string, error) {
	fmt.Fprint(c.stderr, domain.Visible(question))
	answer, err := c.input.ReadString('\n')
	if err != nil || !isTerminal(c.stdin) { // no Enter was echoed
		fmt.Fprintln(c.stderr)
	}
	return strings.TrimSpace(strings.TrimPrefix(answer, "\ufeff")), err
}

// askSecret is ask for an answer that a terminal must not show.
func (c *cli) askSecret(question string) (string, error) {
	if !isTerminal(c.stdin) {
		return c.ask(question)
	}
	terminal := int(c.stdin.(*os.File).Fd())
	echoing, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	defer term.Restore(terminal, echoing) //nolint:errcheck // only matters after Ctrl-C, when the command ends anyway
	fmt.Fprint(c.stderr, question)
	defer fmt.Fprintln(c.stderr)
	answer, err := unlessInterrupted(c.interrupted, func() ([]byte, error) { return term.ReadPassword(terminal) })
	return string(answer), err
}

// confirm asks a question, and fails unless the answer is yes.
func (c *cli) confirm(question string) error {
	if c.yes {
		return nil
	}
	switch answer, err := c.ask(question + " [y/N] "); {
	case slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)):
		return nil
	case errors.Is(err, io.EOF):
		return errors.New("nothing was done; pass --yes to go ahead without being asked")
	}
	return errors.New("nothing was done")
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
