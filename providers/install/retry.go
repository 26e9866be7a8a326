package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxTries   = 3
	firstPause = 200 * time.Millisecond
	// The deadlines cover all tries, and end a download that trickles too slowly ever to finish.
	documentDeadline = 5 * time.Minute
	archiveDeadline  = 2 * time.Hour
)

// errCut says that a response began well and did not arrive whole. The HTTP client retries only what fails earlier.
var errCut = errors.New("the download was cut short")

// untilWhole runs a download, and starts it again if it is cut short.
func untilWhole(ctx context.Context, deadline time.Duration, download func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, fmt.Errorf("the download took longer than %s", deadline))
	defer cancel()
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = firstPause
	try := func() (struct{}, error) {
		err := download(ctx)
		if err != nil && !errors.Is(err, errCut) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}
	_, err := backoff.Retry(ctx, try,
		backoff.WithBackOff(pauses), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(deadline))
	if errors.Is(err, errCut) {
		return fmt.Errorf("%w (tried %d times)", err, maxTries)
	}
	return err
}

// responseBody marks its own failures with errCut, which tells them from those of the disk that it is copied to.
type responseBody struct {
	io.Reader
	host string
}

func (b responseBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s: %w: %w", b.host, errCut, err)
	}
	return n, err
}
