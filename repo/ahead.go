package repo

import (
	"iter"
	"sync"
)

// ahead yields pages while it fetches the next, so that a slow reader and a slow source work at once.
func ahead[Page any](pages iter.Seq2[Page, error]) iter.Seq2[Page, error] {
	type fetched struct {
		page Page
		err  error
	}
	return func(yield func(Page, error) bool) {
		next, done := make(chan fetched, 1), make(chan struct{})
		var fetching sync.WaitGroup
		defer fetching.Wait()
		defer close(done)
		fetching.Go(func() {
			defer close(next)
			for page, err := range pages {
				select {
				case next <- fetched{page, err}:
				case <-done:
					return
				}
			}
		})
		for f := range next {
			if !yield(f.page, f.err) {
				return
			}
		}
	}
}
