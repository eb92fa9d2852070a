package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/tacit-memory/tacit/domain"
)

// input is standard input, except that Ctrl-C ends a wait for it.
func (c *cli) input() io.Reader { return interruptible{c.stdin, c.interrupted} }

type interruptible struct {
	in          io.Reader
	interrupted <-chan struct{}
}

func (r interruptible) Read(p []byte) (int, error) {
	var n int
	var err error
	own, done := make([]byte, len(p)), make(chan struct{}) // the read may outlive this call, so it must not hold p
	go func() {
		defer close(done)
		n, err = r.in.Read(own)
	}()
	select {
	case <-done:
		return copy(p, own[:n]), err
	case <-r.interrupted:
		return 0, errors.New("interrupted")
	}
}

// confirm asks a question, and fails unless the answer is yes.
func (c *cli) confirm(question string) error {
	if c.yes {
		return nil
	}
	fmt.Fprint(c.stderr, domain.Visible(question)+" [y/N] ")
	answer, err := bufio.NewReader(c.input()).ReadString('\n')
	if slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return nil
	}
	if err != nil {
		fmt.Fprintln(c.stderr)
	}
	if errors.Is(err, io.EOF) {
		return errors.New("nothing was done; pass --yes to go ahead without being asked")
	}
	return errors.New("nothing was done")
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
