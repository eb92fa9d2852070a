package llm

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tacit-memory/tacit/domain"
)

func TestOneCallerProbesNowAndThen(t *testing.T) {
	var b breaker
	now := time.Unix(0, 0)
	b.note(hold(domain.NoCredit, nil), now)
	assert.Error(t, b.admit(now.Add(probeEvery-time.Second)))

	now = now.Add(probeEvery)
	assert.NoError(t, b.check(now))
	assert.NoError(t, b.admit(now))
	assert.Error(t, b.admit(now))
	b.note(nil, now)
	assert.NoError(t, b.admit(now))
}
