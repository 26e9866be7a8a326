// Package eventlog streams a run's events as lines of JSON, for other programs to follow. Secrets are masked.
package eventlog

import (
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// Version is in every line. Fields and kinds may be added without changing it.
const Version = 1

// Log writes each event as it happens, in one call of Write. It is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	encoder  *json.Encoder
	sequence int
	err      error
}

// New returns a Log that writes to w.
func New(w io.Writer) *Log {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return &Log{encoder: encoder}
}

type line struct {
	Version   int             `json:"version"`
	Sequence  int             `json:"sequence"`
	Time      time.Time       `json:"time"`
	Stack     string          `json:"stack,omitempty"`
	Kind      event.Kind      `json:"kind"`
	URN       resource.URN    `json:"urn,omitempty"`
	Phase     event.Phase     `json:"phase,omitempty"`
	Change    *change         `json:"change,omitempty"`
	Drift     *drift          `json:"drift,omitempty"`
	Violation *plan.Violation `json:"violation,omitempty"`
	Severity  event.Severity  `json:"severity,omitempty"`
	Message   string          `json:"message,omitempty"`
	Done      int64           `json:"done,omitempty"`
	Total     int64           `json:"total,omitempty"`
	Result    string          `json:"result,omitempty"`
}

type change struct {
	Key         plan.Key              `json:"key"`
	Op          plan.Op               `json:"op"`
	Role        plan.Role             `json:"role"`
	Type        resource.Type         `json:"type"`
	Name        string                `json:"name"`
	Parent      resource.URN          `json:"parent,omitempty"`
	ID          resource.Value        `json:"id,omitzero"`
	Source      resource.Position     `json:"source,omitzero"`
	Diffs       []resource.Difference `json:"diffs,omitempty"`
	Reasons     []plan.Reason         `json:"reasons,omitempty"`
	DeleteFirst bool                  `json:"deleteFirst,omitempty"`
	Held        plan.Hold             `json:"held,omitempty"`
}

type drift struct {
	Status     plan.DriftStatus `json:"status"`
	Properties []property       `json:"properties,omitempty"`
	Error      string           `json:"error,omitempty"`
}

type property struct {
	Path  resource.Path  `json:"path"`
	State resource.Value `json:"state"`
	Live  resource.Value `json:"live"`
}

// Write logs one event of a stack, which is named "project/stack".
func (l *Log) Write(stack string, e event.Event) {
	out := line{
		Time: e.Time, Stack: stack, Kind: e.Kind, URN: e.URN, Phase: e.Phase, Violation: e.Violation,
		Severity: e.Severity, Message: e.Message, Done: e.Done, Total: e.Total,
	}
	if c := e.Change; c != nil {
		out.URN = c.URN
		out.Change = &change{
			Key: c.Key, Op: c.Op, Role: c.Role, Type: c.URN.Type(), Name: c.URN.Name(), Parent: c.Parent, ID: c.ID,
			Source: c.Source, Reasons: c.Reasons, DeleteFirst: c.DeleteFirst, Held: c.Held,
		}
		if e.Kind == event.Planned {
			out.Change.Diffs = c.Diffs
		}
	}
	if d := e.Drift; d != nil {
		out.URN = d.URN
		out.Drift = &drift{Status: d.Status, Error: d.Error}
		for _, p := range d.Properties {
			out.Drift.Properties = append(out.Drift.Properties, property{p.Path, p.State, p.Live})
		}
	}
	l.write(out)
}

// Begin logs the start of a run: a preview, an update, a destroy or a drift check.
func (l *Log) Begin(stack, run string) { l.write(line{Stack: stack, Kind: "begin", Message: run}) }

// End logs how the whole command ended, and returns the first failure to write. A log without that line was cut short.
func (l *Log) End(outcome error) error {
	out := line{Kind: "end", Result: "succeeded"}
	if outcome != nil {
		out.Result = "failed"
		out.Message = outcome.Error()
	}
	l.write(out)
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// write keeps a failure for End, since a full disk must not stop a deploy halfway.
func (l *Log) write(out line) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if out.Time.IsZero() {
		out.Time = time.Now()
	}
	l.sequence++
	if l.err == nil {
		out.Version = Version
		out.Sequence = l.sequence
		out.Time = out.Time.UTC()
		l.err = l.encoder.Encode(out)
	}
}
