package domain

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

// Self is the person whose laptop this is. Only a team's ledger holds others' work.
const Self = "self"

// ErrNotFound means that the ledger holds nothing under an id.
var ErrNotFound = errors.New("not found")

// NewID derives an id from what identifies a thing, so that every machine and
// every replay arrives at the same one.
func NewID(prefix string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return prefix + "_" + hex.EncodeToString(sum[:8])
}
