// Package test holds the end-to-end tests: the real programs, with only the model scripted.
package test

import (
	"log"
	"testing"

	"github.com/tacit-memory/tacit/test/harness"
)

func TestMain(m *testing.M) {
	if err := harness.Build(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
