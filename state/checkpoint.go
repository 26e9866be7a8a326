package state

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/state/resource"
)

const (
	// recordsPerFrame lets a large checkpoint be read on every core.
	recordsPerFrame = 256
	// maxSizeEstimate caps the buffer that is reserved for a checkpoint. A few large records at the start would make
	// the estimate far too high.
	maxSizeEstimate = 64 << 20
)

// checkpointHeader is a checkpoint's first frame. The counts show a file that was cut at the end of a line.
type checkpointHeader struct {
	Lineage string `json:"lineage"`
	Serial  uint64 `json:"serial"`
	Records int    `json:"recordCount"`
	Open    int    `json:"openCount"`
}

func encodeCheckpoint(s *Snapshot, crypter Crypter) ([]byte, error) {
	header, err := marshalFrame(checkpointHeader{s.Lineage, s.Serial, len(s.Records), len(s.Open)})
	if err != nil {
		return nil, err
	}
	e := &encoder{out: header, crypter: crypter}
	written := 0
	for chunk := range slices.Chunk(s.Records, recordsPerFrame) {
		if written == recordsPerFrame {
			// Estimate the whole size from the first frame. Growing the buffer bit by bit would use several times the
			// memory.
			e.out = slices.Grow(e.out, min(len(e.out)*len(s.Records)/written*11/10, maxSizeEstimate))
		}
		e.frame(func() { listField(e, "records", chunk, e.record) })
		written += len(chunk)
	}
	if len(s.Open) > 0 {
		e.frame(func() { listField(e, "open", s.Open, e.operation) })
	}
	return e.out, e.err
}

func decodeCheckpoint(data []byte) (*Snapshot, error) {
	var header checkpointHeader
	payloads, err := unmarshalFrame(data, &header)
	if err != nil {
		return nil, err
	}
	parts, err := inParallel(len(payloads), runtime.GOMAXPROCS(0), func(i int) (part Snapshot, err error) {
		d := newDecoder(payloads[i])
		d.object(func(key string) {
			switch key {
			case "records":
				part.Records = readList(d, d.record)
			case "open":
				part.Open = readList(d, d.operation)
			default:
				d.value()
			}
		})
		if err := d.end(); err != nil {
			return part, fmt.Errorf("line %d: %w", i+2, err)
		}
		return part, nil
	})
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Lineage: header.Lineage, Serial: header.Serial}
	for _, part := range parts {
		s.Records, s.Open = append(s.Records, part.Records...), append(s.Open, part.Open...)
	}
	if len(s.Records) != header.Records || len(s.Open) != header.Open {
		return nil, errors.New("it is cut short")
	}
	return s, nil
}

// inParallel returns f(0) to f(n-1), or one of their errors.
func inParallel[T any](n, limit int, f func(i int) (T, error)) ([]T, error) {
	results := make([]T, n)
	var group errgroup.Group
	group.SetLimit(limit)
	for i := range n {
		group.Go(func() (err error) {
			results[i], err = f(i)
			return err
		})
	}
	return results, group.Wait()
}

// headTotals holds the facts about a snapshot that are copied into the head, so that listing stacks reads no
// checkpoint.
type headTotals struct {
	resources int
	outputs   resource.Value
	needs     []string
}

func totalsOf(s *Snapshot) (d headTotals) {
	need := func(r *resource.Record) {
		if r.Needs != "" {
			d.needs = append(d.needs, r.Needs)
		}
	}
	for _, r := range s.Records {
		need(r)
		if r.Parent == "" && r.URN.Type() == resource.StackType {
			d.outputs = r.Outputs
		}
		if !r.URN.IsDefaultProvider() {
			d.resources++
		}
	}
	for _, op := range s.Open {
		need(op.Record)
	}
	slices.Sort(d.needs)
	d.needs = slices.Compact(d.needs)
	return d
}
