package source

import (
	"context"
	"strings"
	"sync"

	"example.com/scrim/host/fault"
)

// Ask asks every source about a subject at once, and returns their answers in
// the same order. Each has its own pool and timeout, so none delays another's
// call, but for one that needs a key from it.
func Ask(ctx context.Context, sources []*Source, id string) []Answer {
	f := fanOut{ctx: ctx, sources: sources, id: id, answers: make([]Answer, len(sources))}
	f.askAfter(nil)
	f.running.Wait()
	return f.answers
}

type fanOut struct {
	ctx     context.Context
	sources []*Source
	id      string
	answers []Answer
	running sync.WaitGroup
}

// askAfter asks the sources that take their key from an answer, or for nil
// those that need none. The last of them runs on this goroutine.
func (f *fanOut) askAfter(earlier *Answer) {
	last := -1
	for i, s := range f.sources {
		if earlier == nil && s.Via == nil || earlier != nil && s.Via != nil && s.Via.Source == earlier.Source {
			if other := last; other >= 0 {
				f.running.Go(func() { f.ask(other, earlier) })
			}
			last = i
		}
	}
	if last >= 0 {
		f.ask(last, earlier)
	}
}

func (f *fanOut) ask(index int, earlier *Answer) {
	s, answer := f.sources[index], &f.answers[index]
	*answer = Answer{Source: s, Status: NoData}
	switch {
	case earlier == nil:
		*answer = s.fetch(f.ctx, f.id)
	case !earlier.Status.Heard():
		answer.Fail(fault.ViaFailed)
	case earlier.Status == Answered:
		if key := s.Via.Key.Text(&earlier.Records[0]); strings.TrimSpace(key) != "" {
			*answer = s.fetch(f.ctx, key)
		}
	}
	f.askAfter(answer)
}
