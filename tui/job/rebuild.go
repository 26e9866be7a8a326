package job

import "time"

// restFactor is how many times as long as its last build a Rebuilder rests before the next. Building back to back
// under a stream of events would keep a core and the garbage collector busy, and frames would wait for both.
const (
	restFactor  = 8
	longestRest = 250 * time.Millisecond
)

// Rebuilder recomputes something, such as the rows of a list, in one job at a time however often it is asked.
type Rebuilder[T any] struct {
	// Prepare runs on the UI goroutine. It copies what the build needs, and returns the build.
	Prepare func() func() T
	// Apply takes the result, on the UI goroutine.
	Apply func(T)

	running bool
	// askedAgain says that a request came after the running build had copied its input.
	askedAgain bool
}

// Running reports whether a build is under way, or due.
func (b *Rebuilder[T]) Running() bool { return b.running }

// Request starts a build, or has one more follow the one that is running.
func (b *Rebuilder[T]) Request(r *Runner) {
	if b.running {
		b.askedAgain = true
		return
	}
	b.running, b.askedAgain = true, false
	build := b.Prepare()
	var took time.Duration
	timed := func() T {
		began := time.Now()
		result := build()
		took = time.Since(began)
		return result
	}
	Compute(r, timed, func(result T) {
		b.Apply(result)
		if !b.askedAgain {
			b.running = false
			return
		}
		r.awaited++
		r.After(min(restFactor*took, longestRest), func() {
			r.awaited--
			b.running = false
			b.Request(r)
		})
	})
}
