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

func TestAProviderThatIsDownIsCalledLessAndLess(t *testing.T) {
	var b breaker
	now := time.Unix(0, 0)
	callsIn := func(span time.Duration, result error) (calls int) {
		for end := now.Add(span); now.Before(end); now = now.Add(100 * time.Millisecond) {
			if b.admit(now) == nil {
				b.note(result, now)
				calls++
			}
		}
		return calls
	}
	down := hold(domain.TurnFailed, nil)
	assert.Equal(t, failuresInARow, callsIn(5*time.Second, down))
	callsIn(time.Hour, down)
	assert.LessOrEqual(t, callsIn(time.Hour, down), 4*failuresInARow)

	assert.Positive(t, callsIn(15*time.Minute, nil))
	assert.Equal(t, failuresInARow, callsIn(5*time.Second, down), "one answer ends the count")
}
