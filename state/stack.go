package state

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/retry"
)

// Stack is a handle on one stack, which need not exist. Reading takes no lock and no key, and is safe beside a writer.
type Stack struct {
	store  *Store
	ref    Ref
	bucket bucket
}

// Stack returns a handle, without reading anything.
func (s *Store) Stack(ref Ref) *Stack { return &Stack{store: s, ref: ref, bucket: s.bucket} }

// Ref returns the stack's name.
func (s *Stack) Ref() Ref { return s.ref }

// Create makes an empty stack, or fails with ErrExists.
func (s *Stack) Create(ctx context.Context) error {
	return s.createHead(ctx, head{Data: s.ref.Project + "." + s.ref.Name + "." + shortID(), Lineage: rand.Text()})
}

// Summary is what a list of stacks shows. While a deploy runs it describes the state before that deploy.
type Summary struct {
	Ref     Ref
	Lineage string
	Serial  uint64
	// Resources counts records other than default providers, and Open the operations that never ended.
	Resources, Open int
	// Outputs has its secrets sealed.
	Outputs resource.Value
	// Last is the latest update, or nil.
	Last *Update
	// Holder is nil if the stack is not locked.
	Holder *Holder
	// Interrupted says that a run wrote to the stack and did not finish, and that nobody has locked it since.
	Interrupted bool
	Keys        secrets.Keys
	Settings    Settings
}

// Summary reads one small object, unless the stack was interrupted or has very large outputs.
func (s *Stack) Summary(ctx context.Context) (*Summary, error) {
	h, err := s.readHead(ctx)
	if err != nil {
		return nil, err
	}
	sum := &Summary{Ref: s.ref, Lineage: h.Lineage, Serial: h.Serial, Resources: h.Resources, Open: h.Open, Keys: h.Keys}
	sum.Settings = h.Settings
	sum.Holder, err = s.holder(h)
	if err != nil {
		return nil, err
	}
	if h.Last != nil {
		sum.Last, err = h.Last.decode()
		if err != nil {
			return nil, err
		}
	}
	sum.Interrupted = h.Log != "" && sum.Holder == nil
	if !sum.Interrupted && (h.Outputs != nil || h.Checkpoint == "") {
		if h.Outputs != nil {
			sum.Outputs, err = DecodeValue(h.Outputs)
		}
		return sum, err
	}
	snapshot, err := s.Load(ctx)
	if err != nil {
		return nil, err
	}
	d := totalsOf(snapshot)
	sum.Serial, sum.Resources, sum.Open, sum.Outputs = snapshot.Serial, d.resources, len(snapshot.Open), d.outputs
	return sum, nil
}

// Load returns the latest state, with what a running deploy has recorded so far. Its secrets are sealed.
func (s *Stack) Load(ctx context.Context) (*Snapshot, error) {
	h, err := s.readHead(ctx)
	if err != nil {
		return nil, err
	}
	var snapshot *Snapshot
	err = retry.Contended().On(ctx, errMovedOn, func() (err error) {
		var loadErr error
		snapshot, loadErr = s.load(ctx, h)
		if loadErr == nil && h.Log == "" {
			return nil
		}
		// A writer that finishes removes its log, so what was read counts only if the head still names it.
		was := h
		if h, err = s.readHead(ctx); err != nil {
			return err
		}
		if h.Log != was.Log || h.checkpointKey() != was.checkpointKey() {
			return fmt.Errorf("read %s: %w", s.ref, errMovedOn)
		}
		return s.explain(ctx, loadErr)
	})
	if err != nil {
		return nil, err
	}
	return snapshot, nil
}

var errMovedOn = errors.New("it changed each time that it was being read")

func (s *Stack) load(ctx context.Context, h *head) (*Snapshot, error) {
	snapshot, err := s.loadCheckpoint(ctx, h)
	if err != nil || h.Log == "" {
		return snapshot, err
	}
	fold := NewFold(snapshot)
	if err := s.replay(ctx, h, fold); err != nil {
		return nil, err
	}
	return fold.Snapshot(), nil
}

func (s *Stack) loadCheckpoint(ctx context.Context, h *head) (*Snapshot, error) {
	if h.Checkpoint == "" {
		return &Snapshot{Lineage: h.Lineage}, nil
	}
	data, err := s.getNamed(ctx, h.checkpointKey())
	if err != nil {
		return nil, err
	}
	snapshot, err := decodeCheckpoint(data)
	if err == nil && (snapshot.Lineage != h.Lineage || snapshot.Serial != h.Serial) {
		err = errors.New("it belongs to another stack or version")
	}
	if err != nil {
		return nil, s.unreadable(h.checkpointKey(), err)
	}
	return snapshot, nil
}

// getNamed reads an object that a head names. If it is missing, the stack is damaged.
func (s *Stack) getNamed(ctx context.Context, key string) ([]byte, error) {
	data, _, err := s.bucket.get(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil, s.unreadable(key, errors.New("it is missing"))
	} else if err != nil {
		return nil, fmt.Errorf("read %s: %w", s.store.locate(key), err)
	}
	return data, nil
}
