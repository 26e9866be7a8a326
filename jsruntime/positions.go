package jsruntime

import (
	"net/url"
	"path/filepath"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/cairn/cairn/jsruntime/internal/bundler"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// place is a position in one of the bundle's sources.
type place struct {
	resource.Position
	// source is the file as the source map spells it.
	source string
}

// locate maps a position in the bundle's code to its source. It gives the zero place for generated code.
func (b *Bundle) locate(at file.Position) place {
	sources, err := b.sources()
	if err != nil {
		return place{}
	}
	source, _, line, column, ok := sources.Source(at.Line-wrapperLines, at.Column-1)
	if !ok || bundler.IsGlue(source) {
		return place{}
	}
	name, err := url.PathUnescape(source)
	if err != nil {
		name = source
	}
	return place{resource.Position{File: name, Line: line, Column: column + 1}, source}
}

// callStack finds the places in the program's sources that a call stack runs through.
type callStack struct {
	vm     *jsvm.VM
	bundle *Bundle
	// dir is the project's folder.
	dir string
	// places remembers what the source map has said.
	places      map[file.Position]place
	frameBuffer []goja.StackFrame
}

// frames returns the present call stack, innermost first. The next call overwrites it.
func (c *callStack) frames() []goja.StackFrame {
	c.frameBuffer = c.vm.CaptureCallStack(0, c.frameBuffer[:0])
	return c.frameBuffer
}

// placeOf returns the source of a stack frame, or the zero place for the SDK's and the runtime's.
func (c *callStack) placeOf(frame *goja.StackFrame) place {
	if frame.SrcName() != bundleName {
		return place{}
	}
	at := frame.Position()
	p, ok := c.places[at]
	if !ok {
		p = c.bundle.locate(at)
		c.places[at] = p
	}
	return p
}

// ownPlace returns the innermost frame that lies in the user's own files.
func (c *callStack) ownPlace(frames []goja.StackFrame) place {
	for i := range frames {
		if p := c.placeOf(&frames[i]); p.File != "" && !bundler.InPackage(p.File) {
			return p
		}
	}
	return place{}
}

// caller returns the place in the user's own files that is running.
func (c *callStack) caller() place { return c.ownPlace(c.frames()) }

// constructionPlace finds the `new` that is making an object, for a binding that its base constructor has called.
func (c *callStack) constructionPlace(object *goja.Object) place {
	// There is one constructor's frame for each of the object's classes. Object.prototype stands for the binding's.
	frames, inner := c.frames(), 0
	for p := object.Prototype(); p != nil; p = p.Prototype() {
		inner++
	}
	if p := c.ownPlace(frames[min(inner, len(frames)):]); p.File != "" {
		return p
	}
	return c.ownPlace(frames)
}

// runningFile returns the path of the source file whose code is running. It is worked out from the stack, so that a
// bundle holds no absolute path.
func (c *callStack) runningFile() string {
	frames := c.frames()
	for i := range frames {
		if p := c.placeOf(&frames[i]); p.File != "" {
			return filepath.Join(c.dir, filepath.FromSlash(p.File))
		}
	}
	return filepath.Join(c.dir, bundler.InlineName)
}
