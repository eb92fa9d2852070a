package steering

import (
	"context"
	"errors"

	"github.com/tacit-memory/tacit/internal/llm"
)

// hopeless reports whether asking the model the same again would end the same way.
func hopeless(err error) bool {
	return errors.Is(err, llm.ErrInvalidAnswer) || errors.Is(err, llm.ErrRefused) || errors.Is(err, llm.ErrTooLarge)
}

// askFitting asks a question whose prompt is written to a size, and a smaller one if the model has no room.
func askFitting[T any](ctx context.Context, model llm.Model, q llm.Question, write func(*brief)) (answer T, runID string, err error) {
	for _, shrink := range []int{1, 3, 10} {
		b := brief{shrink: shrink}
		write(&b)
		q.Prompt = b.String()
		if answer, runID, err = llm.Ask[T](ctx, model, q); !errors.Is(err, llm.ErrTooLarge) {
			break
		}
	}
	return answer, runID, err
}
