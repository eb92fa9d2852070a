package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// file is an entry of an archive. A folder's name ends in a slash.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

func readFiles(paths ...string) (files []file, err error) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		f := file{name: filepath.Base(path), mode: 0o644}
		if strings.HasPrefix(f.name, "tacit") {
			f.mode = 0o755
		}
		if f.content, err = os.ReadFile(path); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

func under(folder string, files []file) (moved []file) {
	for _, f := range files {
		moved = append(moved, file{folder + "/" + f.name, f.mode, f.content})
	}
	return moved
}

// withFolders puts each folder before its files, as dpkg needs.
func withFolders(files []file) (all []file) {
	seen := map[string]bool{}
	for _, f := range files {
		for i, c := range f.name {
			if folder := f.name[:i+1]; c == '/' && !seen[folder] {
				seen[folder] = true
				all = append(all, file{name: folder, mode: 0o755})
			}
		}
		all = append(all, f)
	}
	return all
}

// must is for writes to memory, which fail only through a fault in this program.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// tarred dates the files now, because a running daemon gives way to a binary that is newer than its own.
func tarred(files []file) []byte {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range withFolders(files) {
		must(archive.WriteHeader(&tar.Header{
			Name: f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: time.Now().Truncate(time.Second),
			Uname: "root", Gname: "root", Format: tar.FormatGNU,
		}))
		_, err := archive.Write(f.content)
		must(err)
	}
	must(archive.Close())
	must(compressed.Close())
	return out.Bytes()
}

func zipped(files []file) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: time.Now()})
		must(err)
		_, err = entry.Write(f.content)
		must(err)
	}
	must(archive.Close())
	return out.Bytes()
}

// debianVersion starts with a number, which a commit's hash need not.
func debianVersion(version string) string {
	version = strings.ReplaceAll(strings.TrimPrefix(version, "v"), "-", "+")
	if regexp.MustCompile(`^\d+\.\d`).MatchString(version) {
		return version
	}
	return "0.0.0+" + version
}

const control = `Package: tacit
Version: %s
Architecture: %s
Maintainer: The Tacit authors
Installed-Size: %d
Section: devel
Priority: optional
Description: memory and steering for coding agents
 Tacit keeps what you tell Claude Code, Codex CLI or Gemini CLI as quoted cards,
 learns directives from your corrections, and hands both back when they matter.
`

// debianPackage follows deb(5), so that a release needs nothing but Go.
func debianPackage(version, arch string, files []file) []byte {
	size := 0
	for _, f := range files {
		size += len(f.content)
	}
	out := bytes.NewBufferString("!<arch>\n")
	for _, member := range []file{
		{name: "debian-binary", content: []byte("2.0\n")},
		{name: "control.tar.gz", content: tarred([]file{{"./control", 0o644, fmt.Appendf(nil, control, version, arch, size>>10)}})},
		{name: "data.tar.gz", content: tarred(files)},
	} {
		fmt.Fprintf(out, "%-16s%-12d%-6d%-6d%-8s%-10d`\n%s", member.name, time.Now().Unix(), 0, 0, "100644", len(member.content), member.content)
		out.WriteString("\n"[:len(member.content)%2])
	}
	return out.Bytes()
}
