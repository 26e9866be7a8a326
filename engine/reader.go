package engine

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// reader makes the provider calls that only look at objects, and marks the secrets in what they return.
type reader struct {
	ledger     *ledger
	pool       *pool
	secrecy    *secrecy
	events     *emitter
	slots      slots
	identities *identities
}

// read returns how a recorded object stands, with its secrets marked. pending holds the inputs of an update that may
// have been applied since.
func (r *reader) read(
	ctx context.Context, record *resource.Record, pending resource.Value,
) (*providers.Reading, error) {
	config := r.ledger.get(record.Provider)
	provider, err := r.pool.get(ctx, config)
	if err != nil {
		return nil, r.secrecy.scrub(err)
	}
	reading, err := provider.Read(ctx, providers.ObjectRequest{URN: record.URN, Object: record.Object})
	if err != nil {
		return nil, r.secrecy.scrub(err)
	}
	if reading.Live == nil {
		return reading, nil
	}
	marker := r.secrecy.markerFor(record.Inputs, record.SecretOutputs, config, nil)
	marker.own.Add(pending)
	live := *reading.Live
	live.Outputs = live.Outputs.SecretLike(pending)
	live = marker.reread(live, record)
	recorded := marker.outputs(reading.Recorded.SecretLike(record.Outputs))
	return &providers.Reading{Live: &live, Recorded: recorded, Settable: reading.Settable}, nil
}

// readByID reads an object by its id, and marks its secrets.
func (r *reader) readByID(
	ctx context.Context, config *resource.Record, urn resource.URN, id, hints resource.Value, secretOutputs []string,
) (*resource.Object, error) {
	provider, err := r.pool.get(ctx, config)
	if err != nil {
		return nil, err
	}
	object, err := inSlot(ctx, r.slots, func() (*resource.Object, error) {
		return provider.Import(ctx, providers.ImportRequest{URN: urn, ID: id.Text(), Hints: hints})
	})
	if err != nil {
		return nil, err
	}
	if object == nil {
		return nil, fmt.Errorf("there is no object with the id %s", id)
	}
	marker := r.secrecy.markerFor(hints, secretOutputs, config, nil)
	marker.own.Add(id)
	marked := marker.object(*object)
	return &marked, nil
}

// sideBySide calls read for every record, as many at once as the stack allows.
func (r *reader) sideBySide(records []*resource.Record, read func(at int, record *resource.Record)) {
	readers := &scheduler{limit: cap(r.slots)}
	for at, record := range records {
		readers.submit(func(*task) { read(at, record) })
	}
	readers.wait()
}
