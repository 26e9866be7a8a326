package jsruntime

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// stackBindings gives the SDK the stack's names and config, and the log.
func (r *run) stackBindings() bindings {
	return bindings{
		"organization": r.info.Organization,
		"project":      r.info.Project,
		"stack":        r.info.Stack,
		"preview":      r.info.Preview,
		"root":         r.options.Dir,
		"directory":    r.options.workDir(),
		"configKeys":   func() []string { return slices.Sorted(maps.Keys(r.info.Config)) },
		"config":       r.config,
		"log":          r.log,
		"sdkSatisfies": project.CheckPulumiVersion,
		"caller":       func() string { return r.ownPlace(r.frames()).String() },
	}
}

// config returns a key's text, which is JSON for a list or a map, and whether any of it is secret. Tracked says
// that the text does not reach the program outside a secret Output.
func (r *run) config(key string, tracked bool) goja.Value {
	v, ok := r.info.Config[key]
	if !ok || v.IsNull() {
		return goja.Undefined()
	}
	if v.HasSecret() {
		r.monitor.MarkSecret(v)
	}
	if v.HasSecret() && !tracked {
		r.monitor.MarkUntracked(v)
	}
	return r.object(bindings{"text": configText(v), "secret": v.HasSecret()})
}

func configText(v resource.Value) string {
	if v.Kind() == resource.KindList || v.Kind() == resource.KindMap {
		return v.Reveal().String()
	}
	return v.Text()
}

// log shows a message. One about a resource waits for that resource's URN.
func (r *run) log(severity event.Severity, message string, about goja.Value) {
	if r.ended && r.scope == inProvider {
		r.options.Dynamic.log(severity, message)
		return
	}
	d := r.resourceOf(about)
	if d == nil {
		r.monitor.Log(severity, "", message)
		return
	}
	if !d.fired && severity == event.Error {
		// An error must stop the run before the resource is made, not after.
		r.monitor.Log(severity, "", d.String()+": "+message)
		return
	}
	d.when(func() { r.monitor.Log(severity, d.result.URN, message) })
}
