// Command tacit-scheduler enqueues the work that is due, and prunes the ledger. A second one does no harm.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tacit-memory/tacit/internal/service"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(service.Scheduler().Run(ctx, os.Args[1:], os.Environ(), os.Stdout, os.Stderr))
}
