package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/auto/internal/batch"
	"github.com/cairn/cairn/engine/auto/internal/stackname"
)

// Match lists the workspace's stacks that fit a pattern such as "*", "prod*", "shop/*" or "*/prod". Without a
// slash the pattern is for the stack's name, in any project. Projects that cannot be listed make the error, which
// comes beside the stacks of the rest.
func (w *Workspace) Match(ctx context.Context, pattern string) ([]*Stack, error) {
	projectPattern, stackPattern, splitErr := stackname.Split(pattern)
	_, syntaxErr := path.Match(pattern, "")
	if splitErr != nil || syntaxErr != nil {
		return nil, fmt.Errorf("%q is not a pattern of stacks: write one such as */prod or shop/*", pattern)
	}
	projects, err := w.Projects()
	errs := []error{err}
	var found []*Stack
	for _, p := range projects {
		if fits, _ := path.Match(cmp.Or(projectPattern, "*"), p.Name); !fits {
			continue
		}
		stacks, err := p.Stacks(ctx)
		if !slices.Contains(errs, err) {
			errs = append(errs, err)
		}
		for _, s := range stacks {
			if fits, _ := path.Match(stackPattern, s.Name); fits {
				found = append(found, s)
			}
		}
	}
	return found, errors.Join(errs...)
}

// Order says which of the stacks that run together wait for which.
type Order = batch.Order

// The orders. The zero value is ReadersLast.
const (
	// ReadersLast runs a stack after those whose outputs it reads, as previews and deploys need.
	ReadersLast = batch.ReadersLast
	// ReadersFirst runs a stack before those whose outputs it reads, as a destroy needs.
	ReadersFirst = batch.ReadersFirst
	// Unordered runs every stack, whatever becomes of the others.
	Unordered = batch.Unordered
)

// DefaultStacksAtOnce is how many stacks Each runs at once unless told otherwise.
const DefaultStacksAtOnce = 4

// EachOptions shapes a run of many stacks.
type EachOptions struct {
	Order Order
	// AtOnce is how many stacks run together; 0 means DefaultStacksAtOnce.
	AtOnce int
}

// Each calls do for every stack, in parallel where the order allows, and returns their errors in the order of
// stacks. A stack that waits for one that fails is not run, or fails where it reads it. Of stacks with the same
// project and name, as two backends may hold, only the first is run.
//
// No order need be declared: when the program of the stack that do was given reads another of the stacks, the read
// waits until do has returned for that one. If that one was only previewed, a preview reads its planned outputs.
func Each(ctx context.Context, stacks []*Stack, options EachOptions, do func(context.Context, *Stack) error) []error {
	b := batch.New(options.Order, cmp.Or(max(options.AtOnce, 0), DefaultStacksAtOnce))
	errs := make([]error, len(stacks))
	for i, s := range stacks {
		if !b.Add(s.String()) {
			const twice = "another stack of this run is also named %s; run the one in %s by itself"
			errs[i] = fmt.Errorf(twice, s, s.Project.Dir)
		}
	}
	var group sync.WaitGroup
	for i, s := range stacks {
		if errs[i] != nil {
			continue
		}
		member := *s
		member.batch = b
		job := batch.Job{
			Stack:   s.String(),
			Readers: member.Readers,
			Do:      func(ctx context.Context) error { return do(ctx, &member) },
		}
		group.Go(func() { errs[i] = b.Run(ctx, job) })
	}
	group.Wait()
	return errs
}

// AwaitReferences waits, within Each, for the stacks that the preview of p read, and fails if one of them has. Call it
// before Up with a plan that was made earlier. Otherwise Up would apply the steps that come before the first read.
func (s *Stack) AwaitReferences(ctx context.Context, p *Plan) error {
	for _, other := range p.reads {
		if _, _, err := s.batch.Await(ctx, s.String(), other); err != nil {
			return err
		}
	}
	return nil
}
