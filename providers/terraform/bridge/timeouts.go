package bridge

import (
	"fmt"
	"time"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// sdkTimeouts is the key under which the older SDK keeps timeouts, in nanoseconds, in an object's private bytes.
const sdkTimeouts = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0"

// withTimeout sets the limit of one operation in a configuration or a state, and reports whether the type has one.
func (c *class) withTimeout(attributes resource.Value, operation string, limit time.Duration) (resource.Value, bool) {
	a := c.block.Type.Attribute(timeoutsAttribute)
	if a == nil || a.Type.Attribute(operation) == nil {
		return attributes, false
	}
	return attributes.Put(resource.Keys(timeoutsAttribute, operation), resource.String(limit.String()))
}

// withTimeouts puts the customTimeouts option into a configuration, and warns of limits that cannot be set.
func (c *class) withTimeouts(config resource.Value, limits resource.Timeouts) (_ resource.Value, warnings []string) {
	for _, t := range [...]struct {
		operation string
		limit     time.Duration
	}{{"create", limits.Create}, {"update", limits.Update}, {"delete", limits.Delete}} {
		if t.limit == 0 {
			continue
		}
		var ok bool
		if config, ok = c.withTimeout(config, t.operation, t.limit); !ok {
			warning := fmt.Sprintf("customTimeouts.%s has no effect: the provider takes no such limit for %s",
				t.operation, c.owner)
			warnings = append(warnings, warning)
		}
	}
	return config, warnings
}

// limitDelete puts a limit where each SDK looks for it, since a delete has no configuration.
func (c *class) limitDelete(state *plugin.State, limit time.Duration) {
	state.Attributes, _ = c.withTimeout(state.Attributes, "delete", limit)
	private, _ := resource.String(string(state.Private)).Document()
	if private.Field(sdkTimeouts).Kind() == resource.KindMap {
		private, _ = private.Put(resource.Keys(sdkTimeouts, "delete"), resource.Int(limit.Nanoseconds()))
		state.Private = []byte(private.String())
	}
}
