package jsruntime

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/hashicorp/go-version"

	"github.com/cairn/cairn/engine/event"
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
		"sdkSatisfies": sdkSatisfies,
		"caller":       func() string { return r.ownPlace(r.frames()).String() },
	}
}

// sdkVersion is the release of Pulumi whose SDK this one follows.
const sdkVersion = "3.248.0"

// sdkSatisfies checks sdkVersion against a range in Pulumi's spelling, such as ">=3.5.0 <4.0.0 || =2.0.0".
func sdkSatisfies(ranges string) error {
	for alternative := range strings.SplitSeq(ranges, "||") {
		constraints, err := version.NewConstraint(strings.Join(strings.Fields(alternative), ","))
		if err != nil || constraints.Check(version.Must(version.NewVersion(sdkVersion))) {
			return err
		}
	}
	return fmt.Errorf("the program needs Pulumi %s, and Cairn's SDK follows Pulumi %s", ranges, sdkVersion)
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
