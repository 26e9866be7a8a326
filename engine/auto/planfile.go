package auto

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/userfile"
)

const (
	planFormat = 1
	// MaxPlanSize is the size of the largest plan file that LoadPlan reads.
	MaxPlanSize = 512 << 20
)

// planFile is the stored form of a plan. It holds digests of the program and config, and secrets sealed one by one.
type planFile struct {
	Version int           `json:"version"`
	Project string        `json:"project"`
	Stack   string        `json:"stack"`
	Created time.Time     `json:"created"`
	Destroy bool          `json:"destroy,omitempty"`
	Refresh bool          `json:"refresh,omitempty"`
	Pins    plan.Pins     `json:"pins"`
	Scope   plan.Scope    `json:"scope"`
	Changes []planChange  `json:"changes"`
	Renames []plan.Rename `json:"renames,omitempty"`
}

type planChange struct {
	Key                  plan.Key                  `json:"key"`
	URN                  resource.URN              `json:"urn"`
	Op                   plan.Op                   `json:"op"`
	Role                 plan.Role                 `json:"role"`
	Parent               resource.URN              `json:"parent,omitempty"`
	ID                   json.RawMessage           `json:"id,omitempty"`
	Source               resource.Position         `json:"source,omitzero"`
	RenamedFrom          resource.URN              `json:"renamedFrom,omitempty"`
	Declared             json.RawMessage           `json:"declared,omitempty"`
	Inputs               json.RawMessage           `json:"inputs,omitempty"`
	Before               json.RawMessage           `json:"before,omitempty"`
	After                json.RawMessage           `json:"after,omitempty"`
	Diffs                []planDifference          `json:"diffs,omitempty"`
	Dependencies         []resource.URN            `json:"dependencies,omitempty"`
	PropertyDependencies map[string][]resource.URN `json:"propertyDependencies,omitempty"`
	Reasons              []plan.Reason             `json:"reasons,omitempty"`
	DeleteFirst          bool                      `json:"deleteFirst,omitempty"`
	Takes                []resource.URN            `json:"takes,omitempty"`
	TakenBy              resource.URN              `json:"takenBy,omitempty"`
	Retain               bool                      `json:"retain,omitempty"`
	Protect              bool                      `json:"protect,omitempty"`
	OptionDiffs          []plan.OptionDiff         `json:"optionDiffs,omitempty"`
	Held                 plan.Hold                 `json:"held,omitempty"`
	HeldBy               resource.URN              `json:"heldBy,omitempty"`
	Violations           []plan.Violation          `json:"violations,omitempty"`
}

type planDifference struct {
	Path resource.Path   `json:"path,omitempty"`
	Old  json.RawMessage `json:"old,omitempty"`
	New  json.RawMessage `json:"new,omitempty"`
}

func (c *codec) encodeChange(x *plan.Change) planChange {
	return planChange{
		Key: x.Key, URN: x.URN, Op: x.Op, Role: x.Role, Parent: x.Parent, Source: x.Source, RenamedFrom: x.RenamedFrom,
		ID: c.encode(x.ID), Declared: c.encode(x.Declared), Inputs: c.encode(x.Inputs), Before: c.encode(x.Before), After: c.encode(x.After),
		Diffs: convert(x.Diffs, func(d resource.Difference) planDifference {
			return planDifference{Path: d.Path, Old: c.encode(d.Old), New: c.encode(d.New)}
		}),
		Dependencies: x.Dependencies, PropertyDependencies: x.PropertyDependencies, Reasons: x.Reasons, DeleteFirst: x.DeleteFirst,
		Takes: x.Takes, TakenBy: x.TakenBy, Retain: x.Retain, Protect: x.Protect, Held: x.Held, HeldBy: x.HeldBy, Violations: x.Violations,
		OptionDiffs: x.OptionDiffs,
	}
}

func (c *codec) decodeChange(x planChange) *plan.Change {
	return &plan.Change{
		Key: x.Key, URN: x.URN, Op: x.Op, Role: x.Role, Parent: x.Parent, Source: x.Source, RenamedFrom: x.RenamedFrom,
		ID: c.decode(x.ID), Declared: c.decode(x.Declared), Inputs: c.decode(x.Inputs), Before: c.decode(x.Before), After: c.decode(x.After),
		Diffs: convert(x.Diffs, func(d planDifference) resource.Difference {
			return resource.Difference{Path: d.Path, Old: c.decode(d.Old), New: c.decode(d.New)}
		}),
		Dependencies: x.Dependencies, PropertyDependencies: x.PropertyDependencies, Reasons: x.Reasons, DeleteFirst: x.DeleteFirst,
		Takes: x.Takes, TakenBy: x.TakenBy, Retain: x.Retain, Protect: x.Protect, Held: x.Held, HeldBy: x.HeldBy, Violations: x.Violations,
		OptionDiffs: x.OptionDiffs,
	}
}

func encodePlan(p *plan.Plan, key state.Crypter) ([]byte, error) {
	c := codec{key: key}
	file := planFile{
		Version: planFormat, Project: p.Project, Stack: p.Stack, Created: p.Created, Destroy: p.Destroy, Refresh: p.Refresh,
		Pins: p.Pins, Scope: p.Scope, Changes: convert(p.Changes, c.encodeChange), Renames: p.Renames,
	}
	if c.err != nil {
		return nil, c.err
	}
	data, err := json.MarshalIndent(file, "", "  ")
	return append(data, '\n'), err
}

func parsePlan(data []byte) (*planFile, error) {
	var file planFile
	if err := decodeVersioned("the plan file", data, planFormat, &file); err != nil {
		return nil, err
	}
	if file.Project == "" || file.Stack == "" || file.Pins.Lineage == "" || len(file.Pins.Seed) == 0 {
		return nil, errors.New("the file is not a Cairn plan; make one with `cairn preview --save-plan FILE`")
	}
	ops := []plan.Op{plan.Same, plan.Create, plan.Update, plan.Replace, plan.Delete, plan.Read, plan.Import, plan.Undetermined}
	roles := []plan.Role{plan.Object, plan.Component, plan.Root, plan.Provider}
	seen := map[plan.Key]bool{}
	for i, c := range file.Changes {
		if _, err := resource.ParseURN(string(c.URN)); err != nil || seen[c.Key] || !slices.Contains(ops, c.Op) || !slices.Contains(roles, c.Role) {
			return nil, fmt.Errorf("the plan file is damaged at change %d; make it again", i+1)
		}
		seen[c.Key] = true
	}
	return &file, nil
}

func (f *planFile) decode(key state.Crypter) (*plan.Plan, error) {
	c := codec{key: key}
	p := &plan.Plan{
		Project: f.Project, Stack: f.Stack, Created: f.Created, Destroy: f.Destroy, Refresh: f.Refresh,
		Pins: f.Pins, Scope: f.Scope, Changes: convert(f.Changes, c.decodeChange), Renames: f.Renames,
	}
	return p, c.err
}

// SavePlan writes a plan for LoadPlan to read, perhaps on another machine. It holds no secret in clear, and of the
// program only its digest.
func (s *Stack) SavePlan(ctx context.Context, p *Plan, w io.Writer) error {
	if p.partial || p.Rollback > 0 || p.inputs.program == nil && !p.Destroy {
		return errors.New("only a finished preview of the project's own files can be saved")
	}
	open, err := s.open(ctx)
	if err != nil {
		return err
	}
	data, err := encodePlan(p.Plan, open.key)
	if err != nil {
		return open.explain(err)
	}
	_, err = w.Write(data)
	return err
}

// LoadPlan reads a saved plan. It fails with ErrStale if the state, the program or the config is no longer what the
// plan was made from. Up then stops at any step that the plan does not cover.
func (s *Stack) LoadPlan(ctx context.Context, r io.Reader) (*Plan, error) {
	data, err := userfile.ReadAll(r, "the plan file", MaxPlanSize)
	if err != nil {
		return nil, err
	}
	file, err := parsePlan(data)
	if err != nil {
		return nil, err
	}
	if file.Project != s.Project.Name || file.Stack != s.Name {
		return nil, fmt.Errorf("the plan is for %s/%s, not %s", file.Project, file.Stack, s)
	}
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	in, err := open.inputs(ctx, !file.Destroy, nil)
	if err != nil {
		return nil, err
	}
	if err := s.checkPins(ctx, file.Pins, in); err != nil {
		return nil, err
	}
	p, err := file.decode(open.key)
	if err != nil {
		return nil, open.explain(fmt.Errorf("cannot read the plan's values: %w", err))
	}
	if err := s.guardrails(in, !file.Destroy); err != nil {
		return nil, err
	}
	return &Plan{Plan: p, Cost: in.guardrails.book.Review(p.Changes), inputs: in, dir: s.Project.Dir, saved: true}, nil
}

func (s *Stack) checkPins(ctx context.Context, pins plan.Pins, in *inputs) error {
	snapshot, err := s.Snapshot(ctx)
	moved := ""
	switch {
	case err != nil:
		return err
	case snapshot.Lineage != pins.Lineage || snapshot.Serial != pins.Serial:
		moved = "state"
	case in.programDigest() != pins.Bundle:
		moved = "program"
	case in.configPin != pins.Config:
		moved = "config"
	default:
		return nil
	}
	return describedAs(ErrStale, "the plan is stale: the %s has changed since it was made; preview again", moved)
}
