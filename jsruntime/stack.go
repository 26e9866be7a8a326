package jsruntime

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// stackModule is host/stack: the stack's names and config, and the log.
type stackModule struct {
	vm        *jsvm.VM
	loop      *eventloop.Loop
	engine    *engineLink
	callStack *callStack
	resources *resourceTable
	// dir is the project's folder, and workDir is the program's working directory.
	dir, workDir string
	// dynamic shows what dynamic providers log after the program has ended.
	dynamic *Dynamic
}

func (s *stackModule) bindings() bindings {
	return bindings{
		"organization": s.engine.info.Organization,
		"project":      s.engine.info.Project,
		"stack":        s.engine.info.Stack,
		"preview":      s.engine.info.Preview,
		"root":         s.dir,
		"directory":    s.workDir,
		"configKeys":   func() []string { return slices.Sorted(maps.Keys(s.engine.info.Config)) },
		"config":       s.config,
		"log":          s.log,
		"sdkSatisfies": project.CheckPulumiVersion,
		"caller":       func() string { return s.callStack.caller().String() },
	}
}

// config returns a key's text, which is JSON for a list or a map, and whether any of it is secret. tracked says
// that the program gets the text only inside a secret Output, as from requireSecret.
func (s *stackModule) config(key string, tracked bool) goja.Value {
	v, ok := s.engine.info.Config[key]
	if !ok || v.IsNull() {
		return goja.Undefined()
	}
	if v.HasSecret() {
		s.engine.MarkSecret(v)
	}
	if v.HasSecret() && !tracked {
		s.engine.MarkUntracked(v)
	}
	return s.vm.Object(bindings{"text": configText(v), "secret": v.HasSecret()})
}

func configText(v resource.Value) string {
	if v.Kind() == resource.KindList || v.Kind() == resource.KindMap {
		return v.Reveal().String()
	}
	return v.Text()
}

// log shows a message. One about a resource waits for that resource's URN.
func (s *stackModule) log(severity event.Severity, message string, about goja.Value) {
	if s.loop.Ended() && s.loop.Scope() == eventloop.InProvider {
		s.dynamic.log(severity, message)
		return
	}
	d := s.resources.of(about)
	if d == nil {
		s.engine.Log(severity, "", message)
		return
	}
	if !d.fired && severity == event.Error {
		// An error must stop the run before the resource is made, not after.
		s.engine.Log(severity, "", d.String()+": "+message)
		return
	}
	d.when(func() { s.engine.Log(severity, d.result.URN, message) })
}
