package spool

import (
	"os"
)

const owedSuffix = ".owed"

// Owe records that a conversation has not been given its opening text. source is why it was opened.
func (s Spool) Owe(conversationID, source string) error {
	return s.write(s.path(conversationID+owedSuffix), []byte(source))
}

// Owed reports whether a conversation still waits for its opening text, and why it was opened.
func (s Spool) Owed(conversationID string) (source string, owed bool) {
	body, err := os.ReadFile(s.path(conversationID + owedSuffix))
	return string(body), err == nil
}

// Paid records that the opening text was printed.
func (s Spool) Paid(conversationID string) { os.Remove(s.path(conversationID + owedSuffix)) }
