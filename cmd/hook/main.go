// Command tacit-hook is what coding agents run at each hook. It links little, so that it starts fast.
package main

import (
	"os"

	"github.com/tacit-memory/tacit/internal/hook"
)

func main() {
	hook.Run(os.Args[1:], os.Environ(), os.Stdin, os.Stdout)
}
