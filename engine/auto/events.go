package auto

import (
	"sync"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// observed returns sink, which may be nil, joined with the workspace's observer.
func (s *Stack) observed(run string, sink event.Sink) event.Sink {
	s.workspace().options.Log.Debug("run", "stack", s, "kind", run)
	observe := s.workspace().options.Observe
	if observe == nil {
		return sink
	}
	observer := observe(s.String(), run)
	return func(e event.Event) {
		if observer(e); sink != nil {
			sink(e)
		}
	}
}

// emit sends an event that is this package's own. The sink may be nil.
func emit(sink event.Sink, severity event.Severity, message string) {
	if sink != nil {
		sink(event.Event{Kind: event.Log, Time: time.Now(), Severity: severity, Message: message})
	}
}

// scrubbed masks a run's secrets in the messages of a sender that does not go through the engine.
func scrubbed(sink event.Sink, known *resource.SecretTexts) event.Sink {
	if sink == nil {
		return nil
	}
	return func(e event.Event) {
		e.Message = known.Scrub(e.Message)
		sink(e)
	}
}

// serial keeps a Sink's promise of one event at a time, when the engine is not the only sender.
func serial(sink event.Sink) event.Sink {
	if sink == nil {
		return nil
	}
	var mu sync.Mutex
	return func(e event.Event) {
		mu.Lock()
		defer mu.Unlock()
		sink(e)
	}
}
