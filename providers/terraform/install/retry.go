package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/cairn/cairn/state/retry"
)

const (
	maxTries   = 3
	firstPause = 200 * time.Millisecond
	// longestPause bounds a pause that a server asks for.
	longestPause = 30 * time.Second
	// The deadlines cover all tries, and end a download that trickles too slowly ever to finish.
	documentDeadline = 5 * time.Minute
	archiveDeadline  = 2 * time.Hour
)

// errCut says that a response began well and did not arrive whole. send retries only what fails earlier.
var errCut = errors.New("the download was cut short")

func policy() retry.Policy {
	return retry.Policy{Tries: maxTries, FirstPause: firstPause, LongestPause: longestPause}
}

// send makes a request, and makes it again after a lost connection, a 429 or a 5xx. The last response is returned
// whatever its status.
func send(client *http.Client, request *http.Request) (*http.Response, error) {
	errBusy := errors.New("the server is busy")
	var response *http.Response
	err := policy().Do(request.Context(), func() (again bool, err error) {
		response, err = client.Do(request) //nolint:bodyclose // closed below, or by the caller
		if failed, ok := errors.AsType[*url.Error](err); ok {
			return true, failed.Err // without the URL, whose query may hold a token
		}
		if err != nil || response.StatusCode != http.StatusTooManyRequests && response.StatusCode < 500 {
			return false, err
		}
		_ = response.Body.Close()
		if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
			return true, retry.After(min(time.Duration(seconds)*time.Second, longestPause), errBusy)
		}
		return true, errBusy
	})
	if err != nil && !errors.Is(err, errBusy) {
		return nil, err
	}
	return response, nil
}

// untilWhole runs a download, and starts it again if it is cut short.
func untilWhole(ctx context.Context, deadline time.Duration, download func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, fmt.Errorf("the download took longer than %s", deadline))
	defer cancel()
	err := policy().On(ctx, errCut, func() error { return download(ctx) })
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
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
