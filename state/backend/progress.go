package backend

import (
	"bytes"
	"context"
	"io"
)

type progressKey struct{}

// WithProgress returns a context for one request, in which each call of Progress calls heard.
func WithProgress(ctx context.Context, heard func()) context.Context {
	return context.WithValue(ctx, progressKey{}, heard)
}

// Progress says that part of a request has gone or part of its answer has come, such as a page of a listing. A request
// is given up after a time of silence, so this lets a long one take as long as it needs.
func Progress(ctx context.Context) {
	if heard, ok := ctx.Value(progressKey{}).(func()); ok {
		heard()
	}
}

// RequestBody returns data as the body of a request, which makes progress for as long as the network takes more of it.
func RequestBody(ctx context.Context, data []byte) io.ReadSeeker {
	body := bytes.NewReader(data)
	return struct {
		io.Reader
		io.Seeker
	}{progressReader{ctx, body}, body}
}

// progressReader reports every read of a body as progress.
type progressReader struct {
	ctx  context.Context
	body io.Reader
}

func (r progressReader) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	Progress(r.ctx)
	return n, err
}
