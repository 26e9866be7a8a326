package planfile

import (
	"encoding/json"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/document"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

type storedChange struct {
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
	Diffs                []storedDifference        `json:"diffs,omitempty"`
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

type storedDifference struct {
	Path resource.Path   `json:"path,omitempty"`
	Old  json.RawMessage `json:"old,omitempty"`
	New  json.RawMessage `json:"new,omitempty"`
}

func (c storedChange) isWellFormed() bool {
	ops := []plan.Op{
		plan.Same, plan.Create, plan.Update, plan.Replace, plan.Delete, plan.Read, plan.Import, plan.Undetermined,
	}
	roles := []plan.Role{plan.Object, plan.Component, plan.Root, plan.Provider}
	_, err := resource.ParseURN(string(c.URN))
	return err == nil && slices.Contains(ops, c.Op) && slices.Contains(roles, c.Role)
}

type codec struct{ document.Codec }

func (c *codec) encodeChange(x *plan.Change) storedChange {
	return storedChange{
		Key: x.Key, URN: x.URN, Op: x.Op, Role: x.Role, Parent: x.Parent, Source: x.Source, RenamedFrom: x.RenamedFrom,
		ID: c.Encode(x.ID), Declared: c.Encode(x.Declared), Inputs: c.Encode(x.Inputs),
		Before: c.Encode(x.Before), After: c.Encode(x.After),
		Diffs: document.Convert(x.Diffs, func(d resource.Difference) storedDifference {
			return storedDifference{Path: d.Path, Old: c.Encode(d.Old), New: c.Encode(d.New)}
		}),
		Dependencies: x.Dependencies, PropertyDependencies: x.PropertyDependencies,
		Reasons: x.Reasons, DeleteFirst: x.DeleteFirst, Takes: x.Takes, TakenBy: x.TakenBy,
		Retain: x.Retain, Protect: x.Protect, OptionDiffs: x.OptionDiffs,
		Held: x.Held, HeldBy: x.HeldBy, Violations: x.Violations,
	}
}

func (c *codec) decodeChange(x storedChange) *plan.Change {
	return &plan.Change{
		Key: x.Key, URN: x.URN, Op: x.Op, Role: x.Role, Parent: x.Parent, Source: x.Source, RenamedFrom: x.RenamedFrom,
		ID: c.Decode(x.ID), Declared: c.Decode(x.Declared), Inputs: c.Decode(x.Inputs),
		Before: c.Decode(x.Before), After: c.Decode(x.After),
		Diffs: document.Convert(x.Diffs, func(d storedDifference) resource.Difference {
			return resource.Difference{Path: d.Path, Old: c.Decode(d.Old), New: c.Decode(d.New)}
		}),
		Dependencies: x.Dependencies, PropertyDependencies: x.PropertyDependencies,
		Reasons: x.Reasons, DeleteFirst: x.DeleteFirst, Takes: x.Takes, TakenBy: x.TakenBy,
		Retain: x.Retain, Protect: x.Protect, OptionDiffs: x.OptionDiffs,
		Held: x.Held, HeldBy: x.HeldBy, Violations: x.Violations,
	}
}
