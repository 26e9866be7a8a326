package plan_test

import (
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// This file builds the changes that the table tests are written in.

const thingType = "fake:index:Thing"

// setting gives a change one more trait.
type setting func(*plan.Change)

// fields is a resource's properties.
type fields = map[string]any

func urnOf(name string) resource.URN { return resource.NewURN("dev", "shop", "", thingType, name) }

func keyOf(name string) plan.Key { return plan.Key(urnOf(name)) }

// change returns a change to an object.
func change(op plan.Op, name string, settings ...setting) *plan.Change {
	c := &plan.Change{Key: keyOf(name), URN: urnOf(name), Op: op, Role: plan.Object}
	for _, set := range settings {
		set(c)
	}
	return c
}

func changes(all ...*plan.Change) []*plan.Change { return all }

func ofType(t resource.Type) setting {
	return func(c *plan.Change) {
		c.URN = resource.NewURN("dev", "shop", "", t, c.URN.Name())
		c.Key = plan.Key(c.URN)
	}
}

func childOf(parent string) setting {
	return func(c *plan.Change) {
		c.Parent = urnOf(parent)
		c.URN = resource.NewURN("dev", "shop", c.Parent, c.URN.Type(), c.URN.Name())
		c.Key = plan.Key(c.URN)
	}
}

func as(role plan.Role) setting { return func(c *plan.Change) { c.Role = role } }

func held(hold plan.Hold) setting { return func(c *plan.Change) { c.Held = hold } }

func withID(id string) setting { return func(c *plan.Change) { c.ID = resource.String(id) } }

func retained(c *plan.Change) { c.Retain = true }

func deletedFirst(c *plan.Change) { c.DeleteFirst = true }

// leftOver makes a change the delete of an old object that an earlier replace left behind.
func leftOver(c *plan.Change) { c.Key += "#old" }

func provider(c *plan.Change) {
	ofType(resource.ProviderType("fake"))(c)
	c.Role = plan.Provider
}

func inputs(values fields) setting {
	return func(c *plan.Change) {
		c.Declared = resource.From(values)
		c.Inputs = c.Declared
	}
}

func changing(properties ...string) setting {
	return func(c *plan.Change) {
		for _, property := range properties {
			c.Diffs = append(c.Diffs, resource.Difference{Path: resource.Keys(property)})
		}
	}
}

func turning(option string, to bool) setting {
	return func(c *plan.Change) { c.OptionDiffs = append(c.OptionDiffs, plan.OptionDiff{Option: option, To: to}) }
}

func needing(name string) setting {
	return func(c *plan.Change) { c.Dependencies = append(c.Dependencies, urnOf(name)) }
}

// forcedBy adds one reason for a replace: a property that comes from the named resources, or from the program itself.
func forcedBy(upstream ...string) setting {
	return func(c *plan.Change) {
		reason := plan.Reason{Cause: plan.ByProperty}
		for _, name := range upstream {
			reason.Upstream = append(reason.Upstream, urnOf(name))
			needing(name)(c)
		}
		c.Reasons = append(c.Reasons, reason)
	}
}
