package auto

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// PreflightOptions describes a run of many stacks that is about to start.
type PreflightOptions struct {
	// Destroy says that the stacks are to be destroyed, and not deployed.
	Destroy bool
	// SkipPrograms runs no program, so a deploy is not checked for protected resources.
	SkipPrograms bool
	// Of returns what one stack's run will be given.
	Of func(*Stack) PreflightStack
}

// PreflightStack is one stack's part of PreflightOptions.
type PreflightStack struct {
	// Confirm is the stack's name, which a protected stack needs.
	Confirm string
	// Preview is as for the run itself. Its Events hear only of a wait for the stack's lock.
	Preview PreviewOptions
}

// Preflight returns, in the order of stacks, what is known to refuse each one's change, so that a caller of Each need
// not stop halfway. It changes nothing. It finds a protected stack or resource, a lock, an interrupted deploy and a
// key that cannot be had, and for a destroy whatever else its preview would.
//
// A fault in one stack's program or config is not reported for a deploy: that holds back only the stack's readers.
func Preflight(ctx context.Context, stacks []*Stack, options PreflightOptions) []error {
	var mu sync.Mutex
	anyProtected := false
	errs := Each(ctx, stacks, EachOptions{Order: Unordered}, func(ctx context.Context, s *Stack) error {
		snapshot, err := checkChangeable(ctx, s, options.Of(s))
		if err == nil && slices.ContainsFunc(snapshot.Records, isProtected) {
			mu.Lock()
			defer mu.Unlock()
			anyProtected = true
		}
		return err
	})

	var previewed []error
	switch {
	case options.Destroy:
		previewed = previewDestroys(ctx, stacks, options)
	case anyProtected && !options.SkipPrograms:
		previewed = previewDeploys(ctx, stacks, options)
	}
	for i, err := range previewed {
		_, heldBack := errors.AsType[*WaitError](err)
		if errs[i] == nil && !heldBack {
			errs[i] = err
		}
	}
	return errs
}

func isProtected(r *resource.Record) bool { return r.Protect }

// checkChangeable makes the checks that need no program or provider, and returns the stack's sealed state.
func checkChangeable(ctx context.Context, s *Stack, run PreflightStack) (*state.Snapshot, error) {
	if err := s.workspace().writable(); err != nil {
		return nil, err
	}
	if err := s.CheckConfirmContext(ctx, run.Confirm); err != nil {
		return nil, err
	}
	if err := s.AwaitFree(ctx, run.Preview.Events); err != nil {
		return nil, err
	}
	open, sealed, err := s.openWithState(ctx)
	if err != nil {
		return nil, err
	}
	if len(sealed.Open) > 0 {
		return nil, &OpenError{Operations: sealed.Open}
	}
	if _, err := open.key.OpenSnapshot(sealed); err != nil {
		return nil, err
	}
	_, err = open.config.Opened()
	if _, noKey := errors.AsType[*KeyError](err); noKey {
		return nil, err
	}
	return sealed, nil
}

// quietPreview sends no events. The run itself previews again, and gives the warnings then.
func quietPreview(ctx context.Context, s *Stack, options PreflightOptions) (*Plan, error) {
	preview := options.Of(s).Preview
	preview.Destroy = options.Destroy
	preview.Events = nil
	return s.Preview(ctx, preview)
}

func previewDestroys(ctx context.Context, stacks []*Stack, options PreflightOptions) []error {
	return Each(ctx, stacks, EachOptions{Order: ReadersFirst}, func(ctx context.Context, s *Stack) error {
		_, err := quietPreview(ctx, s, options)
		return err
	})
}

// previewDeploys returns only the errors about protected resources that are certain. A stack that reads an output which
// is not known yet may preview a replace that its deploy will not need.
func previewDeploys(ctx context.Context, stacks []*Stack, options PreflightOptions) []error {
	var mu sync.Mutex
	hasUnknownOutputs := map[string]bool{}
	certain := map[string]error{}
	Each(ctx, stacks, EachOptions{Order: ReadersLast}, func(ctx context.Context, s *Stack) error {
		p, err := quietPreview(ctx, s, options)
		if p == nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		readsUnknown := slices.ContainsFunc(p.reads, func(other string) bool { return hasUnknownOutputs[other] })
		hasUnknownOutputs[s.String()] = p.Outputs().HasUnknown()
		if errors.Is(err, engine.ErrProtected) && !readsUnknown {
			certain[s.String()] = err
		}
		return err
	})
	errs := make([]error, len(stacks))
	for i, s := range stacks {
		errs[i] = certain[s.String()]
	}
	return errs
}
