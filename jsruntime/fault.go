package jsruntime

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

const (
	excerptMargin = 2
	maxLineWidth  = 200
	maxFrames     = 10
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
	if !ok || isGlue(source) {
		return place{}
	}
	name, err := url.PathUnescape(source)
	if err != nil {
		name = source
	}
	return place{resource.Position{File: name, Line: line, Column: column + 1}, source}
}

// framePlace returns the source of a stack frame, or the zero place for the SDK's and the runtime's.
func (r *run) framePlace(frame *goja.StackFrame) place {
	if frame.SrcName() != bundleName {
		return place{}
	}
	at := frame.Position()
	p, ok := r.places[at]
	if !ok {
		p = r.bundle.locate(at)
		r.places[at] = p
	}
	return p
}

// ownPlace returns the innermost frame that lies in the user's own files.
func (r *run) ownPlace(frames []goja.StackFrame) place {
	for i := range frames {
		if p := r.framePlace(&frames[i]); p.File != "" && !inPackage(p.File) {
			return p
		}
	}
	return place{}
}

// frames returns the present call stack, innermost first. The next call overwrites it.
func (r *run) frames() []goja.StackFrame {
	r.frameBuffer = r.vm.CaptureCallStack(0, r.frameBuffer[:0])
	return r.frameBuffer
}

// faultAt returns an error with the excerpt around a place.
func (b *Bundle) faultAt(p place, message string) *event.ProgramError {
	fault := &event.ProgramError{Message: message, Source: p.Position}
	if sources, err := b.sources(); err == nil && p.File != "" {
		fault.Excerpt = excerpt(sources.SourceContent(p.source), p.Line)
	}
	return fault
}

// compileFault places an error in syntax that esbuild accepts and goja does not.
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

// fault turns what a call into JavaScript returned into the program's error.
func (r *run) fault(err error) error {
	var overflow *goja.StackOverflowError
	var interrupted *goja.InterruptedError
	var thrown *goja.Exception
	switch {
	case errors.As(err, &overflow):
		return r.faultIn(overflow.Stack(), fmt.Sprintf("RangeError: calls are nested more than %d deep", maxCallDepth))
	case errors.As(err, &interrupted):
		if cause, ok := interrupted.Value().(error); ok {
			return cause
		}
	case errors.As(err, &thrown):
		return r.faultIn(thrown.Stack(), r.describe(thrown.Value()))
	}
	return err
}

func (r *run) faultIn(frames []goja.StackFrame, message string) *event.ProgramError {
	fault := r.bundle.faultAt(r.ownPlace(frames), message)
	for i := 0; i < len(frames) && len(fault.Stack) < maxFrames; i++ {
		p := r.framePlace(&frames[i])
		if p.File == "" {
			continue
		}
		text := fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
		// The function around a module's top level is named after its file.
		switch name := frames[i].FuncName(); {
		case strings.HasPrefix(name, deferredImport):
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

// describe words a thrown value. It may run the program's getters, so the value can refuse.
func (r *run) describe(thrown goja.Value) string {
	text := "the program threw a value that cannot be shown"
	_ = r.call(func() {
		object, ok := thrown.(*goja.Object)
		if !ok {
			text = thrown.String()
			return
		}
		message, name := object.Get("message"), object.Get("name")
		switch {
		case absent(message) || message.String() == "":
			text = r.invoke(r.sdk("globals/inspect").Get("inspect"), object).String()
		case absent(name) || name.String() == "Error" || name.String() == "GoError":
			text = message.String()
		default:
			text = name.String() + ": " + message.String()
		}
	})
	return text
}

func excerpt(source string, line int) []event.SourceLine {
	var lines []event.SourceLine
	number := 0
	for text := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		if number++; number > line+excerptMargin {
			break
		} else if number >= line-excerptMargin {
			lines = append(lines, event.SourceLine{Number: number, Text: clip(text)})
		}
	}
	return lines
}

func clip(line string) string {
	line = strings.TrimRight(line, "\r\n")
	if len(line) > maxLineWidth {
		return strings.ToValidUTF8(line[:maxLineWidth], "") + "…"
	}
	return line
}
