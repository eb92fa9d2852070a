// Command tacit-worker runs the tasks on a Redis server. Any number may run at once.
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
	os.Exit(service.Worker().Run(ctx, os.Args[1:], os.Environ(), os.Stdout, os.Stderr))
}
