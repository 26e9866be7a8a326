package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Verdict says what became of the object of an open operation.
type Verdict string

// The verdicts.
const (
	// Exists means that the object is there: the create happened, or the update or delete left it standing.
	Exists Verdict = "exists"
	// Absent means that it is not.
	Absent Verdict = "absent"
	// Undecided means that only the operator can tell, or that the look-up failed.
	Undecided Verdict = "undecided"
)

// Finding is what is known of one open operation.
type Finding struct {
	Operation state.Operation
	Verdict   Verdict
	// Object is the object as it was found, if it Exists.
	Object *resource.Object
	// Detail says what settling will do, or why the finding is Undecided.
	Detail string
	// Warning is what the provider warned of while it looked, if anything.
	Warning string

	hint string
}

// WithHint adds to Detail what the operator needs in order to look for the object. Forget repeats it.
func (f Finding) WithHint(hint string) Finding {
	f.hint = " (" + hint + ")"
	f.Detail += f.hint
	return f
}

// Forget decides a finding without looking. A create is taken not to have happened; the record of an update or
// delete stays as it was before.
func (f Finding) Forget() Finding {
	f.Verdict, f.Object, f.Detail = Absent, nil, "it is forgotten; if the object does exist, Cairn will not know of it"
	f.Detail += f.hint
	if f.Operation.Action != state.Creating {
		f.Verdict, f.Detail = Exists, "its record stays as it was"
	}
	return f
}

// Investigate looks up what became of each open operation. It changes nothing, and never repeats a call.
func Investigate(ctx context.Context, stack Stack) ([]Finding, error) {
	warnings := map[resource.URN][]string{}
	watcher := stack.Events
	stack.Events = func(e event.Event) { // events come one at a time
		if e.Kind == event.Log && e.Severity == event.Warning {
			warnings[e.URN] = append(warnings[e.URN], e.Message)
		}
		if watcher != nil {
			watcher(e)
		}
	}
	s := newSession(stack, nil)
	defer s.close()
	findings := make([]Finding, len(s.stack.Snapshot.Open))
	lookups := &scheduler{limit: s.stack.Parallel}
	for i, op := range s.stack.Snapshot.Open {
		lookups.submit(func(*task) { findings[i] = s.investigate(ctx, op) })
	}
	lookups.wait()
	if ctx.Err() != nil {
		return nil, ErrStopped
	}
	for i := range findings {
		findings[i].Warning = strings.Join(warnings[findings[i].Operation.Record.URN], "\n")
	}
	return findings, nil
}

func (s *session) investigate(ctx context.Context, op state.Operation) Finding {
	object, err := s.lookUp(ctx, op)
	switch {
	case errors.Is(err, providers.ErrNoIdentity):
		detail := "it may or may not have been created, and cannot be looked up without its id"
		return Finding{Operation: op, Verdict: Undecided, Detail: detail}
	case err != nil:
		detail := "it could not be looked up: " + s.secrecy.scrub(err).Error()
		return Finding{Operation: op, Verdict: Undecided, Detail: detail}
	case object == nil:
		details := map[state.Action]string{
			state.Creating: "it was not created; the next up creates it",
			state.Updating: "it no longer exists; the next up creates it",
			state.Deleting: "it was deleted",
		}
		return Finding{Operation: op, Verdict: Absent, Detail: details[op.Action]}
	default:
		details := map[state.Action]string{
			state.Creating: "it was created, and is recorded as it stands",
			state.Updating: "it is recorded as it stands; the next up finishes the update",
			state.Deleting: "it was not deleted, and stays in state",
		}
		return Finding{Operation: op, Verdict: Exists, Object: object, Detail: details[op.Action]}
	}
}

func (s *session) lookUp(ctx context.Context, op state.Operation) (*resource.Object, error) {
	if op.Action != state.Creating {
		reading, err := s.reader.read(ctx, s.ledger.get(op.Record.Instance), op.Record.Inputs)
		if err != nil {
			return nil, err
		}
		return reading.Live, nil
	}
	config := s.ledger.get(op.Record.Provider)
	provider, err := s.pool.get(ctx, config)
	if err != nil {
		return nil, err
	}
	found, err := provider.Find(ctx, op.Record.URN, op.Record.Inputs)
	if found == nil || err != nil {
		return nil, err
	}
	object := *found
	object.Inputs = op.Record.Inputs
	if s.reader.recordOf(ctx, op.Record.URN, config, &object) != nil {
		// The name was taken before the create began.
		return nil, nil
	}
	object = s.secrecy.markerFor(op.Record.Inputs, op.Record.SecretOutputs, config, nil).object(object)
	return &object, nil
}

// Adopt decides an open create by the id of the object that it made.
func Adopt(ctx context.Context, stack Stack, finding Finding, id string) (Finding, error) {
	record := finding.Operation.Record
	if finding.Operation.Action != state.Creating {
		return finding, fmt.Errorf("%s was not being created, so there is nothing to adopt", label(record.URN))
	}
	s := newSession(stack, nil)
	defer s.close()
	config := s.ledger.get(record.Provider)
	object, err := s.reader.readByID(ctx, config, record.URN, resource.String(id), record.Inputs, record.SecretOutputs)
	if err == nil {
		err = s.reader.checkUnrecorded(ctx, record.URN, config, object)
	}
	if err != nil {
		return finding, &StepError{URN: record.URN, Source: record.Source, Err: s.secrecy.scrub(err)}
	}
	object.Inputs = record.Inputs
	detail := "it is adopted as " + object.ID.String()
	return Finding{Operation: finding.Operation, Verdict: Exists, Object: object, Detail: detail}, nil
}

// Settle closes the operations whose findings are decided. Undecided ones stay open.
func Settle(stack Stack, journal state.Journal, findings []Finding) error {
	s := newSession(stack, journal)
	for _, finding := range findings {
		if finding.Verdict == Undecided {
			continue
		}
		entry := s.settlement(finding)
		entry.Instance = finding.Operation.Record.Instance
		if err := s.ledger.queue(entry); err != nil {
			return errors.Join(err, s.ledger.sync())
		}
	}
	return s.ledger.sync()
}

func (s *session) settlement(f Finding) state.Entry {
	op := f.Operation
	stored := s.ledger.get(op.Record.Instance)
	switch {
	case op.Action == state.Creating && f.Verdict == Exists:
		made := *op.Record
		made.Object, made.Modified = *f.Object, now()
		entry := state.Entry{Kind: state.Commit, Put: []*resource.Record{&made}}
		if old := s.ledger.get(op.Replaces); old != nil {
			entry.Put = []*resource.Record{supersede(old, &made), &made}
		}
		return entry
	case op.Action == state.Creating, f.Verdict == Exists && f.Object == nil:
		return state.Entry{Kind: state.Abort}
	case f.Verdict == Exists:
		return state.Entry{Kind: state.Commit, Put: []*resource.Record{halfUpdated(stored, op.Record, *f.Object)}}
	case op.Action == state.Updating:
		return objectsGone(stored)
	case op.Recreate:
		return objectsGone(s.ledger.andDeletedWith(stored.Instance)...)
	default:
		return s.ledger.removal(s.ledger.andDeletedWith(stored.Instance)...)
	}
}
