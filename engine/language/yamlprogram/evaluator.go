package yamlprogram

import (
	"context"
	"errors"
	"strings"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// evaluator runs a template once. It is the expression.Scope of the program's expressions.
type evaluator struct {
	monitor  engine.Monitor
	template *template
	// file is the program's, for the positions of its resources. workDir is the base of its relative paths.
	file, workDir string

	scheduler    *scheduler
	types        *typeTable
	config       configReader
	dependencies dependencyTracer

	// results has an entry for each declaration, by its name.
	results map[string]*result
	// membersAnswered has a channel for each component, which is closed once all its members have been answered.
	membersAnswered map[resource.URN]<-chan struct{}
	// stackReferences holds the stacks that fn::stackReference has read.
	stackReferences map[string]*result
}

// newEvaluator prepares a run, whose first failure calls cancel.
func newEvaluator(ctx context.Context, cancel context.CancelFunc, m engine.Monitor, b *Bundle, o Options) *evaluator {
	results := map[string]*result{}
	for _, d := range b.template.declarations {
		results[d.Key] = &result{done: make(chan struct{})}
	}
	return &evaluator{
		monitor: m, template: b.template, file: b.stored.File, workDir: o.WorkDir,
		scheduler:    &scheduler{ctx: ctx, cancel: cancel},
		types:        &typeTable{ctx: ctx, options: o, entries: map[string]*names.Entry{}},
		config:       configReader{monitor: m, info: m.Info(), dir: o.Dir, workDir: o.WorkDir},
		dependencies: dependencyTracer{monitor: m, template: b.template, results: results},
		results:      results, membersAnswered: map[resource.URN]<-chan struct{}{}, stackReferences: map[string]*result{},
	}
}

// result is what became of one declaration.
type result struct {
	done  chan struct{}
	value resource.Value
	// answer is set for a resource.
	answer engine.Result
	// skipped says that the declaration was left out, because its name or options come from an unknown.
	skipped bool
}

// errSkipped leaves a declaration out of this run, along with all that needs it.
var errSkipped = errors.New("the declaration depends on an unknown")

func (r *evaluator) execute() error {
	// History seals the text of a program that marks a secret. Marking each fn::secret first makes sure of that even if
	// the program fails before it gets there.
	_ = r.template.walk(func(e *expr) error {
		if e.Kind == expression.Call && strings.EqualFold(e.Function, "secret") {
			r.monitor.MarkSecret(e.Items[0].Value)
		}
		return nil
	})
	if err := r.check(); err != nil {
		return err
	}
	for _, d := range r.template.declarations {
		r.scheduler.start(func() { r.evaluateDeclaration(d) })
	}
	if err := r.scheduler.finish(); err != nil {
		return err
	}
	r.scheduler.start(func() {
		if err := r.registerOutputs(); err != nil {
			r.scheduler.fail(err)
		}
	})
	return r.scheduler.finish()
}

func (r *evaluator) registerOutputs() error {
	outputs, err := expression.Evaluate(r.template.outputs, r)
	if err != nil {
		return err
	}
	if outputs.IsNull() {
		outputs = resource.Map(nil)
	}
	r.monitor.RegisterOutputs(r.monitor.Info().Root, r.Operand(outputs))
	return nil
}

// evaluateDeclaration gives a declaration its value. After the first failure nothing more is declared.
func (r *evaluator) evaluateDeclaration(d *declaration) {
	own := r.results[d.Key]
	defer close(own.done)
	err := r.awaitPrerequisites(d)
	if err == nil {
		switch d.section {
		case configSection:
			own.value, err = r.config.value(d, r)
		case variableSection:
			own.value, err = expression.Evaluate(d.expr, r)
		case resourceSection:
			own.answer, err = r.register(d)
			own.value = engine.Reference(own.answer.URN)
		}
	}
	switch {
	case errors.Is(err, errSkipped):
		own.value, own.skipped = resource.Unknown(), true
		r.monitor.SkippedCallback()
	case err != nil:
		r.scheduler.fail(err)
	}
}

func (r *evaluator) awaitPrerequisites(d *declaration) error {
	for _, needed := range r.template.prerequisites(d) {
		if err := r.scheduler.wait(r.results[needed.Key].done); err != nil {
			return err
		}
		if r.results[needed.Key].skipped && r.scheduler.failure == nil {
			return errSkipped
		}
	}
	return r.scheduler.failure
}
