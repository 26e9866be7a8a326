package job

import "context"

// Fetch runs get as a job, and then gives its result to then on the UI goroutine. get must not touch the console's
// state.
func Fetch[T any](r *Runner, get func(context.Context) (T, error), then func(T, error)) {
	r.awaited++
	r.Start(func(ctx context.Context) {
		result, err := get(ctx)
		r.Post(func() {
			r.awaited--
			then(result, err)
		})
	})
}

// Compute is Fetch for work that cannot fail.
func Compute[T any](r *Runner, work func() T, then func(T)) {
	get := func(context.Context) (T, error) { return work(), nil }
	Fetch(r, get, func(result T, _ error) { then(result) })
}

// Perform is Fetch for work that has no result.
func Perform(r *Runner, work func(context.Context) error, then func(error)) {
	get := func(ctx context.Context) (any, error) { return nil, work(ctx) }
	Fetch(r, get, func(_ any, err error) { then(err) })
}

// Limit bounds how many jobs of one kind run at once. Its capacity is the bound.
type Limit chan struct{}

// Limited returns a function that waits for room in l, and then calls get.
func Limited[T any](l Limit, get func(context.Context) (T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (none T, err error) {
		select {
		case l <- struct{}{}:
			defer func() { <-l }()
			return get(ctx)
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
}
