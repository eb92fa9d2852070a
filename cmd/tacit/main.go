// Command tacit is what people type, and also the daemon.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tacit-memory/tacit/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Run(ctx, os.Args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
}
