package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// projectRoot reads the note that Gemini CLI leaves beside a project's chats.
func projectRoot(chats string) string {
	if filepath.Base(chats) != "chats" {
		return ""
	}
	folder, _ := os.ReadFile(filepath.Join(filepath.Dir(chats), ".project_root"))
	return strings.TrimSpace(string(folder))
}

// project is all that an older chat says of its folder: the SHA-256 of its path.
type project struct{ hash string }

var absolutePath = domain.LazyRegexp(`[\s"](/[^\s"\\\]]{1,300})`)

// rootIn returns the project's folder if a path near the start of the record lies in it.
func (p project) rootIn(record []byte) string {
	if p.hash == "" {
		return ""
	}
	for _, match := range absolutePath().FindAllSubmatch(record[:min(len(record), 16<<10)], 20) {
		for folder := path.Clean(string(match[1])); folder != "/"; folder = path.Dir(folder) {
			if sum := sha256.Sum256([]byte(folder)); hex.EncodeToString(sum[:]) == p.hash {
				return folder
			}
		}
	}
	return ""
}
