// Command dist builds the release archives, the Debian packages and their checksums. `make dist` runs it.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// programs maps each binary to its package.
var programs = map[string]string{
	"tacit": "./cmd/tacit", "tacit-hook": "./cmd/hook", "tacit-worker": "./cmd/worker", "tacit-scheduler": "./cmd/scheduler",
}

type release struct {
	out, version, ldflags string
	trim                  bool
	checksums             strings.Builder
}

func main() {
	var r release
	flag.StringVar(&r.out, "out", "dist", "the folder to write to")
	flag.StringVar(&r.version, "version", "dev", "the version in the files' names")
	flag.StringVar(&r.ldflags, "ldflags", "", "flags for the linker")
	flag.BoolVar(&r.trim, "trimpath", true, "leave this machine's paths out of the binaries")
	flag.Parse()
	if err := r.make(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// make takes platforms such as linux/amd64.
func (r *release) make(platforms []string) error {
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		if err := r.pack(system, arch); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
	}
	return os.WriteFile(filepath.Join(r.out, "checksums.txt"), []byte(r.checksums.String()), 0o644)
}

func (r *release) pack(system, arch string) error {
	binaries, err := r.build(system, arch)
	if err != nil {
		return err
	}
	pages, _ := filepath.Glob("*.md") // the pattern is sound
	documents, err := readFiles(append(pages, "LICENSE")...)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("tacit_%s_%s_%s", r.version, system, arch)
	files := append(under(name, binaries), under(name, documents)...)
	if system == "windows" {
		return r.save(name+".zip", zipped(files))
	}
	if err := r.save(name+".tar.gz", tarred(files)); err != nil || system != "linux" {
		return err
	}
	version := debianVersion(r.version)
	installed := append(under("./usr/bin", binaries), under("./usr/share/doc/tacit", documents)...)
	return r.save(fmt.Sprintf("tacit_%s_%s.deb", version, arch), debianPackage(version, arch, installed))
}

func (r *release) build(system, arch string) ([]file, error) {
	folder, err := os.MkdirTemp("", "tacit-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	var paths []string
	for program, source := range programs {
		if system == "windows" {
			program += ".exe"
		}
		paths = append(paths, filepath.Join(folder, program))
		cmd := exec.Command("go", "build", fmt.Sprint("-trimpath=", r.trim), "-ldflags", r.ldflags, "-o", paths[len(paths)-1], source)
		cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"), os.Stderr
		if err := cmd.Run(); err != nil {
			return nil, fmt.Errorf("build %s: %w", program, err)
		}
	}
	return readFiles(paths...)
}

func (r *release) save(name string, content []byte) error {
	fmt.Fprintf(&r.checksums, "%x  %s\n", sha256.Sum256(content), name)
	fmt.Println(filepath.Join(r.out, name))
	return os.WriteFile(filepath.Join(r.out, name), content, 0o644)
}
