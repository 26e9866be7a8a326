package jsruntime

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/jsruntime/internal/bundler"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// maxFrames is how many frames of a call stack an error shows.
const maxFrames = 10

// faultAt returns an error with the excerpt around a place.
func (b *Bundle) faultAt(p place, message string) *event.ProgramError {
	fault := &event.ProgramError{Message: message, Source: p.Position}
	if sources, err := b.sources(); err == nil && p.File != "" {
		fault.Excerpt = bundler.Excerpt(sources.SourceContent(p.source), p.Line)
	}
	return fault
}

// compileFault finds the source of an error in syntax that esbuild accepts and goja does not.
func (b *Bundle) compileFault(err error) error {
	var list parser.ErrorList
	var syntax *goja.CompilerSyntaxError
	switch {
	case errors.As(err, &list) && len(list) > 0:
		return b.faultAt(b.locate(list[0].File.Position(list[0].Offset)), "SyntaxError: "+list[0].Message)
	case errors.As(err, &syntax) && syntax.File != nil:
		return b.faultAt(b.locate(syntax.File.Position(syntax.Offset)), "SyntaxError: "+syntax.Message)
	}
	return &event.ProgramError{Message: err.Error()}
}

// faults turns what JavaScript throws into errors that point into the program's sources.
type faults struct {
	vm        *jsvm.VM
	bundle    *Bundle
	callStack *callStack
	sdk       *sdkLoader
}

// explain turns what a call into JavaScript returned into the program's error.
func (f *faults) explain(err error) error {
	var overflow *goja.StackOverflowError
	var interrupted *goja.InterruptedError
	var thrown *goja.Exception
	switch {
	case errors.As(err, &overflow):
		message := fmt.Sprintf("RangeError: calls are nested more than %d deep", jsvm.MaxCallDepth)
		return f.inFrames(overflow.Stack(), message)
	case errors.As(err, &interrupted):
		if cause, ok := interrupted.Value().(error); ok {
			return cause
		}
	case errors.As(err, &thrown):
		return f.inFrames(thrown.Stack(), f.describe(thrown.Value()))
	}
	return err
}

// inFrames returns an error with the innermost place of a call stack that is in the user's own files, and the stack.
func (f *faults) inFrames(frames []goja.StackFrame, message string) *event.ProgramError {
	fault := f.bundle.faultAt(f.callStack.ownPlace(frames), message)
	for i := 0; i < len(frames) && len(fault.Stack) < maxFrames; i++ {
		p := f.callStack.placeOf(&frames[i])
		if p.File == "" {
			continue
		}
		text := fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
		// The function around a module's top level is named after its file.
		switch name := frames[i].FuncName(); {
		case strings.HasPrefix(name, bundler.DeferredImport):
			i++ // its call has no place in the source
		case name != "<anonymous>" && name != p.File:
			text = name + " (" + text + ")"
		}
		fault.Stack = append(fault.Stack, text)
	}
	if len(fault.Stack) == 1 && strings.HasPrefix(fault.Stack[0], fault.Source.String()+":") {
		fault.Stack = nil
	}
	return fault
}

// describe returns the message for a thrown value. That may run the program's getters, which may throw in turn.
func (f *faults) describe(thrown goja.Value) string {
	text := "the program threw a value that cannot be shown"
	_ = f.vm.Catch(func() {
		object, ok := thrown.(*goja.Object)
		if !ok {
			text = thrown.String()
			return
		}
		message, name := object.Get("message"), object.Get("name")
		switch {
		case jsvm.IsNullish(message) || message.String() == "":
			text = f.vm.Invoke(f.sdk.load("globals/inspect").Get("inspect"), object).String()
		case jsvm.IsNullish(name) || name.String() == "Error" || name.String() == "GoError":
			text = message.String()
		default:
			text = name.String() + ": " + message.String()
		}
	})
	return text
}
