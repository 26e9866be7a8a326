package engine

import (
	"fmt"
	"sync"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// emitter sends events to the watcher and the debug log, one at a time, with known secrets scrubbed from their text.
type emitter struct {
	// sink and tracer may be nil.
	sink    event.Sink
	tracer  *tracer
	secrets *resource.SecretTexts

	mu sync.Mutex
}

func (m *emitter) emit(e event.Event) {
	if m.sink == nil && m.tracer == nil {
		return
	}
	if e.Change != nil {
		e.URN = e.Change.URN
	}
	e.Message = m.secrets.Scrub(e.Message)
	m.mu.Lock()
	defer m.mu.Unlock()
	e.Time = time.Now()
	m.tracer.note(e)
	if m.sink != nil {
		m.sink(e)
	}
}

func (m *emitter) warn(urn resource.URN, format string, args ...any) {
	m.emit(event.Event{Kind: event.Log, Severity: event.Warning, URN: urn, Message: fmt.Sprintf(format, args...)})
}

func (m *emitter) inform(urn resource.URN, format string, args ...any) {
	m.emit(event.Event{Kind: event.Log, Severity: event.Info, URN: urn, Message: fmt.Sprintf(format, args...)})
}
