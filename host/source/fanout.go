package source

import (
	"context"
	"sync"
)

// Ask asks every source about a subject at once, and returns their answers in
// the same order. Each has its own pool and timeout, so none delays another's call.
func Ask(ctx context.Context, sources []*Source, id string) []Answer {
	answers := make([]Answer, len(sources))
	var others sync.WaitGroup
	for i := 1; i < len(sources); i++ {
		others.Go(func() { answers[i] = sources[i].fetch(ctx, id) })
	}
	answers[0] = sources[0].fetch(ctx, id)
	others.Wait()
	return answers
}
