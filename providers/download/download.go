// Package download reads a file over HTTP. A file may be of any size, so the deadline is on silence and not on the
// whole.
package download

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

const longestSilence = 30 * time.Second

// Get sends a GET request. It fails, and so does a later read of the body, if the server sends nothing for 30 seconds.
// The caller closes the body.
func Get(ctx context.Context, client *http.Client, address string) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	watch := time.AfterFunc(longestSilence, func() {
		cancel(fmt.Errorf("%s sent nothing for %s", request.URL.Host, longestSilence))
	})
	response, err := client.Do(request)
	watch.Stop()
	if err != nil {
		cancel(nil)
		return nil, err
	}
	response.Body = &watchedBody{body: response.Body, watch: watch, cancel: cancel}
	return response, nil
}

// watchedBody counts only the time spent in Read, so that a slow reader is not taken for a silent server.
type watchedBody struct {
	body   io.ReadCloser
	watch  *time.Timer
	cancel context.CancelCauseFunc
}

func (w *watchedBody) Read(p []byte) (int, error) {
	w.watch.Reset(longestSilence)
	defer w.watch.Stop()
	return w.body.Read(p)
}

func (w *watchedBody) Close() error {
	defer w.cancel(nil)
	return w.body.Close()
}
