// Package planfile is the stored form of a plan. It holds digests of the program and config, and secrets sealed one by
// one.
package planfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/document"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/userfile"
)

const (
	formatVersion = 1
	// MaxSize is the size of the largest file that Read accepts.
	MaxSize = 512 << 20
)

// File is a plan whose values have not been decoded.
type File struct {
	Version int            `json:"version"`
	Project string         `json:"project"`
	Stack   string         `json:"stack"`
	Created time.Time      `json:"created"`
	Destroy bool           `json:"destroy,omitempty"`
	Refresh bool           `json:"refresh,omitempty"`
	Pins    plan.Pins      `json:"pins"`
	Scope   plan.Scope     `json:"scope"`
	Changes []storedChange `json:"changes"`
	Renames []plan.Rename  `json:"renames,omitempty"`
}

// Encode returns a plan's file.
func Encode(p *plan.Plan, key state.Crypter) ([]byte, error) {
	c := codec{document.Codec{Key: key}}
	file := File{
		Version: formatVersion, Project: p.Project, Stack: p.Stack, Created: p.Created,
		Destroy: p.Destroy, Refresh: p.Refresh, Pins: p.Pins, Scope: p.Scope,
		Changes: document.Convert(p.Changes, c.encodeChange), Renames: p.Renames,
	}
	if c.Err != nil {
		return nil, c.Err
	}
	data, err := json.MarshalIndent(file, "", "  ")
	return append(data, '\n'), err
}

// Read parses a plan's file and checks its shape. It needs no key.
func Read(r io.Reader) (*File, error) {
	data, err := userfile.ReadAll(r, "the plan file", MaxSize)
	if err != nil {
		return nil, err
	}
	var file File
	if err := document.Decode("the plan file", data, formatVersion, &file); err != nil {
		return nil, err
	}
	if file.Project == "" || file.Stack == "" || file.Pins.Lineage == "" || len(file.Pins.Seed) == 0 {
		return nil, errors.New("the file is not a Cairn plan; make one with `cairn preview --save-plan FILE`")
	}
	seen := map[plan.Key]bool{}
	for i, c := range file.Changes {
		if seen[c.Key] || !c.isWellFormed() {
			return nil, fmt.Errorf("the plan file is damaged at change %d; make it again", i+1)
		}
		seen[c.Key] = true
	}
	return &file, nil
}

// CheckFresh fails with engine.ErrStale unless the plan was made from this state, and from the program and config
// that have these digests.
func (f *File) CheckFresh(now *state.Snapshot, program, config string) error {
	var changed string
	switch {
	case now.Lineage != f.Pins.Lineage || now.Serial != f.Pins.Serial:
		changed = "state"
	case program != f.Pins.Bundle:
		changed = "program"
	case config != f.Pins.Config:
		changed = "config"
	default:
		return nil
	}
	const stale = "the plan is stale: the %s has changed since it was made; preview again"
	return failure.OfKind(engine.ErrStale, stale, changed)
}

// Decode returns the plan, with its secrets opened.
func (f *File) Decode(key state.Crypter) (*plan.Plan, error) {
	c := codec{document.Codec{Key: key}}
	p := &plan.Plan{
		Project: f.Project, Stack: f.Stack, Created: f.Created, Destroy: f.Destroy, Refresh: f.Refresh,
		Pins: f.Pins, Scope: f.Scope, Changes: document.Convert(f.Changes, c.decodeChange), Renames: f.Renames,
	}
	if c.Err != nil {
		return nil, fmt.Errorf("cannot read the plan's values: %w", c.Err)
	}
	return p, nil
}
