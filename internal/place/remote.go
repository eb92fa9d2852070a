package place

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg/v2"
)

// remoteURL returns the address of origin or, without one, of the first remote.
func remoteURL(configPath string) string {
	file, err := os.Open(configPath)
	if err != nil {
		return ""
	}
	defer file.Close()
	var origin, first string
	// What was read before a line that does not parse still counts.
	_ = gcfg.ReadWithCallback(file, func(section, name, key, value string, _ bool) error {
		if strings.EqualFold(section, "remote") && strings.EqualFold(key, "url") {
			if first = cmp.Or(first, value); name == "origin" {
				origin = cmp.Or(origin, value)
			}
		}
		return nil
	})
	return cmp.Or(origin, first)
}

// NormaliseRemote reduces every way of writing a remote to host/path, without credentials or port.
// A remote on this machine stays a path.
func NormaliseRemote(remote string) string {
	remote = strings.TrimSpace(remote)
	scheme, rest, isURL := strings.Cut(remote, "://")
	if !isURL {
		host, tail, isSCP := strings.Cut(remote, ":")
		if !isSCP || strings.Contains(host, "/") || filepath.IsAbs(remote) {
			return trimGit(filepath.ToSlash(remote))
		}
		rest = host + "/" + tail
	} else if scheme == "file" {
		return trimGit(rest)
	}
	// Cut by hand, since a password may hold characters that no URL parser accepts.
	rest = rest[strings.LastIndex(rest, "@")+1:]
	parsed, err := url.Parse("//" + rest)
	if err != nil {
		return strings.ToLower(trimGit(rest))
	}
	return strings.ToLower(trimGit(path.Join(parsed.Hostname(), parsed.Path)))
}

func trimGit(remote string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(remote, "/"), ".git"), "/")
}
