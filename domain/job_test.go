package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tacit-memory/tacit/domain"
)

func TestReason_NoneIsRetriedAtFullSpeedForGood(t *testing.T) {
	for _, reason := range domain.Reasons() {
		assert.GreaterOrEqual(t, reason.Delay(10), 30*time.Second, reason)
	}
	assert.Equal(t, time.Second, domain.IntentBlocking.Delay(1))
}
