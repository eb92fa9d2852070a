package harness

import (
	"fmt"
	"os"
	"slices"
)

// Program is the T of a benchmark or demo, which runs outside `go test`.
type Program struct{ cleanups []func() }

// Main builds the programs, runs run, and cleans up after it.
func Main(run func(*Program)) {
	p := &Program{}
	if err := Build(); err != nil {
		p.Errorf("%v", err)
		p.FailNow()
	}
	defer p.Close()
	run(p)
}

// Errorf implements T.
func (p *Program) Errorf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// FailNow implements T.
func (p *Program) FailNow() {
	p.Close()
	os.Exit(1)
}

// Helper implements T.
func (p *Program) Helper() {}

// Cleanup implements T.
func (p *Program) Cleanup(f func()) { p.cleanups = append(p.cleanups, f) }

// Close runs the cleanups registered so far, the latest first.
func (p *Program) Close() {
	cleanups := p.cleanups
	p.cleanups = nil
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup()
	}
}
