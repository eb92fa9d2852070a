package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"regexp"

	"github.com/tacit-memory/tacit/repo"
)

// AddMember returns a new token for a member, who may be new too. Any earlier token of theirs stops working.
func AddMember(ctx context.Context, ledger *repo.Ledger, name string) (token string, err error) {
	// The name is shown to teammates' agents, so it is kept to what cannot pass for anything else.
	if !regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._@'+-]{0,63}$`).MatchString(name) {
		return "", errors.New("a member's name is up to 64 letters, digits, spaces and . _ @ ' + -")
	}
	token = "tacit_" + rand.Text() + rand.Text()
	return token, ledger.AddMember(ctx, name, hash(token))
}

// hash is all that the ledger keeps of a token. A token is random, so no salt or stretching would add to that.
func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
