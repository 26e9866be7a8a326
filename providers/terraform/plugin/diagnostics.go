package plugin

import (
	"context"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/terraform/plugin/wire"
	"github.com/cairn/cairn/state/resource"
)

// Diagnostic is an error or a warning from a provider.
type Diagnostic struct {
	Warning         bool
	Summary, Detail string
	// Path leads to the attribute that it is about, if any.
	Path resource.Path
}

func (d Diagnostic) String() string {
	parts := []string{d.Path.String(), strings.TrimSpace(d.Summary), strings.TrimSpace(d.Detail)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// Diagnostics is what a provider said of one call. As an error, it is the provider's refusal or failure.
type Diagnostics []Diagnostic

func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// Err returns the errors among ds, or nil.
func (ds Diagnostics) Err() error {
	if errs := ds.matching(false); len(errs) > 0 {
		return errs
	}
	return nil
}

func (ds Diagnostics) warnings() Diagnostics { return ds.matching(true) }

// matching returns the warnings among ds, or else the errors.
func (ds Diagnostics) matching(warnings bool) Diagnostics {
	return slices.DeleteFunc(slices.Clone(ds), func(d Diagnostic) bool { return d.Warning != warnings })
}

type listenerKey struct{}

// WithWarnings returns a context whose calls pass their warnings to listen, also when they fail. Configure, Validate
// and Plan return theirs instead, since a caller may make those calls only to try something out.
func WithWarnings(ctx context.Context, listen func(Diagnostics)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// report passes the warnings among ds to the context's listener.
func (ds Diagnostics) report(ctx context.Context) {
	listen, listening := ctx.Value(listenerKey{}).(func(Diagnostics))
	if warnings := ds.warnings(); listening && len(warnings) > 0 {
		listen(warnings)
	}
}

func diagnostics(raw []*wire.Diagnostic) Diagnostics {
	var ds Diagnostics
	for _, d := range raw {
		ds = append(ds, Diagnostic{
			Warning: d.GetSeverity() == wire.Diagnostic_WARNING,
			Summary: d.GetSummary(), Detail: d.GetDetail(), Path: path(d.GetAttribute()),
		})
	}
	return ds
}

func path(raw *wire.AttributePath) resource.Path {
	var p resource.Path
	for _, step := range raw.GetSteps() {
		switch step := step.GetSelector().(type) {
		case *wire.AttributePath_Step_AttributeName:
			p = append(p, resource.Key(step.AttributeName))
		case *wire.AttributePath_Step_ElementKeyString:
			p = append(p, resource.Key(step.ElementKeyString))
		case *wire.AttributePath_Step_ElementKeyInt:
			p = append(p, resource.Index(int(step.ElementKeyInt)))
		}
	}
	return p
}
