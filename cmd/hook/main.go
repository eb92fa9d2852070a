// Command tacit-hook is what coding agents run at each hook. It links little, so that it starts fast.
package main

import (
	"fmt"
	"os"

	"github.com/tacit-memory/tacit/internal/build"
	"github.com/tacit-memory/tacit/internal/hook"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		fmt.Println("tacit-hook version", build.Version())
		return
	}
	hook.Run(os.Args[1:], os.Environ(), os.Stdin, os.Stdout)
}
