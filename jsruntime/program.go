package jsruntime

import (
	"cmp"
	"context"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/names"
)

// Options is the world that a program runs in.
type Options struct {
	// Dir is the project's folder, as an absolute path.
	Dir string
	// WorkDir is the program's working directory, as an absolute path. The default is Dir.
	WorkDir string
	// Environ is the program's environment, as KEY=value.
	Environ []string
	// Credentials are more variables, which a program gets only by naming them, and its children do not inherit.
	Credentials []string
	// Derived returns the package "@cairn/provider/<name>". If it is nil, there are none.
	Derived func(ctx context.Context, name string) (*names.Package, error)
	// Dynamic is the provider that the engine has for DynamicPackage, if any. It serves one run.
	Dynamic *Dynamic
}

func (o Options) workDir() string { return cmp.Or(o.WorkDir, o.Dir) }

// Program returns the bundle as the engine runs it. Every run starts in a fresh runtime, and many may run at once.
func (b *Bundle) Program(options Options) engine.Program { return program{b, options} }

type program struct {
	bundle  *Bundle
	options Options
}

func (p program) Run(ctx context.Context, m engine.Monitor) error {
	ctx, stop := limitMemory(ctx)
	defer stop()
	r := newRun(ctx, p.bundle, p.options, withAliases(m, p.bundle.stored.Aliases))
	return r.execute(func() error {
		if p.options.Dynamic != nil {
			p.options.Dynamic.attach(&r.providers)
		}
		r.start()
		err := r.process.Drain()
		if err == nil {
			err = r.finish()
		}
		return cmp.Or(err, r.faults.explain(r.process.EmitExit(err != nil)))
	})
}
