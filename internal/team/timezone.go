package team

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"
)

// timezone names this machine's zone, so that the pool counts its user's days as they do.
// Go does not expose that name. Where the system has none, the present offset stands in for it.
func timezone() string {
	link, _ := os.Readlink("/etc/localtime")
	name := cmp.Or(strings.TrimPrefix(os.Getenv("TZ"), ":"), link)
	if _, below, ok := strings.Cut(name, "zoneinfo/"); ok {
		name = below
	}
	if _, err := time.LoadLocation(name); name != "" && err == nil {
		return name
	}
	_, offset := time.Now().Zone()
	return fmt.Sprintf("Etc/GMT%+d", -offset/3600)
}
