package jsruntime

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/resource"
)

// originFormat is the version of a dynamic resource's Native value.
const originFormat = 1

// origin returns a dynamic resource's Native value: all that its bundle needs to declare it again, and so to make its
// provider's closures again, when the program and the config have moved on.
func (s *providerServer) origin(key string) resource.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	return resource.From(map[string]any{
		"format": originFormat, "resource": key, "answers": resource.Map(s.answers),
		"run": map[string]any{
			"organization": s.info.Organization, "project": s.info.Project, "stack": s.info.Stack,
			"config": resource.Map(s.info.Config),
		},
	})
}

// rememberAnswer keeps the result of a function call, to give it again when the program is run from history.
func (s *providerServer) rememberAnswer(call engine.Call, result resource.Value) {
	if s.dynamic == nil || result.HasUnknown() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers[callKey(call)] = result.SecretIf(call.Args.HasSecret())
}

// callKey is made from masked arguments, since a key is stored in clear.
func callKey(call engine.Call) string {
	return fingerprint(call.Token + call.Provider.Name() + call.Args.String())
}

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// replay returns a finished run of the program that made an object. Objects of one origin share it.
func (d *Dynamic) replay(ctx context.Context, object resource.Object) (*replayed, error) {
	format := int(object.Native.Field("format").Float())
	if err := formats.Check("its record", format, originFormat); err != nil {
		return nil, err
	}
	key := fingerprint(object.Needs + object.Native.Without("resource").Reveal().String())
	d.mu.Lock()
	if d.replays[key] == nil {
		d.replays[key] = sync.OnceValues(func() (*replayed, error) { return d.runAgain(ctx, object) })
	}
	once := d.replays[key]
	d.mu.Unlock()
	return once()
}

func (d *Dynamic) runAgain(ctx context.Context, object resource.Object) (*replayed, error) {
	bundle, err := d.options.Load(ctx, object.Needs)
	if err != nil {
		return nil, fmt.Errorf("loading the program that made it: %w", err)
	}
	recorded := object.Native.Field("run")
	info := engine.Info{
		Organization: recorded.Field("organization").Text(),
		Project:      recorded.Field("project").Text(),
		Stack:        recorded.Field("stack").Text(),
		Config:       maps.Collect(recorded.Field("config").Fields()),
	}
	monitor := &replayMonitor{info: info, answers: object.Native.Field("answers"), records: map[string]*resource.Record{}}
	for _, record := range d.options.Snapshot.Records {
		if record.Status != resource.Replaced {
			monitor.records[resourceKey(record.URN)] = record
		}
	}
	options := d.options.Options
	options.Dynamic = d
	r := newRun(ctx, bundle, options, monitor)
	// A fault matters only if it came before the resource was declared, which the caller finds out.
	fault := r.execute(func() error {
		r.start()
		return r.loop.Drain()
	})
	return &replayed{&r.providers, fault}, context.Cause(ctx)
}

// replayed is a program that has been run again from history, with the error that it ended in, if any.
type replayed struct {
	server *providerServer
	fault  error
}

// replayMonitor is the monitor of a program that is run again only for its closures. It answers from state, and
// tells the engine nothing. Its zero value is the monitor of a run that has ended.
type replayMonitor struct {
	engine.NoComponents
	info    engine.Info
	records map[string]*resource.Record
	answers resource.Value
}

func (p *replayMonitor) Info() engine.Info { return p.info }

func (p *replayMonitor) Register(goal engine.Goal, done func(engine.Result)) {
	urn := resource.NewURN(p.info.Stack, p.info.Project, goal.Parent, goal.Type, goal.Name)
	result := engine.Result{URN: urn, ID: resource.Unknown(), Outputs: resource.Unknown()}
	if record := p.records[resourceKey(result.URN)]; record != nil {
		result.ID, result.Outputs = record.ID, record.Outputs
	}
	done(result)
}

func (p *replayMonitor) Invoke(call engine.Call, done func(resource.Value, error)) {
	if answer, ok := p.answers.Lookup(callKey(call)); ok {
		done(answer, nil)
		return
	}
	done(resource.Unknown(), nil)
}

func (p *replayMonitor) Lookup(urn resource.URN) (engine.Resource, bool) {
	record := p.records[resourceKey(urn)]
	if record == nil {
		return engine.Resource{}, false
	}
	result := engine.Result{URN: urn, ID: record.ID, Outputs: record.Outputs}
	return engine.Resource{Result: result, Custom: record.Custom}, true
}

func (*replayMonitor) RegisterOutputs(resource.URN, resource.Value) {}
func (*replayMonitor) SkippedCallback()                             {}
func (*replayMonitor) MarkUntracked(resource.Value)                 {}
func (*replayMonitor) MarkSecret(resource.Value)                    {}
func (*replayMonitor) Log(event.Severity, resource.URN, string)     {}

// log shows a provider's message when no program is running to carry it.
func (d *Dynamic) log(severity event.Severity, message string) {
	if d.options.Events != nil {
		message = d.secrets.Scrub(message)
		d.options.Events(event.Event{Kind: event.Log, Time: time.Now(), Severity: severity, Message: message})
	}
}

// errNoOrigin is for a record that came from Pulumi, which keeps a provider's code in a form that only Node runs.
var errNoOrigin = errors.New("its provider's code is not in this stack's history: " +
	"run `cairn up` once with the resource in the program, or forget it with `cairn state delete`")
