package secrets

import (
	"context"
	"fmt"
	"net/url"
	"time"
)

// serviceTimeout bounds one call to a key service, with its login and its SDK's retries.
const serviceTimeout = time.Minute

// timedService gives each call to a Service a deadline.
type timedService struct{ service Service }

func (s timedService) Wrap(ctx context.Context, key *url.URL, plain []byte) ([]byte, error) {
	return withDeadline(ctx, func(ctx context.Context) ([]byte, error) { return s.service.Wrap(ctx, key, plain) })
}

func (s timedService) Unwrap(ctx context.Context, key *url.URL, wrapped []byte) ([]byte, error) {
	return withDeadline(ctx, func(ctx context.Context) ([]byte, error) { return s.service.Unwrap(ctx, key, wrapped) })
}

func withDeadline(ctx context.Context, call func(context.Context) ([]byte, error)) ([]byte, error) {
	silent := fmt.Errorf("the key service did not answer within %s", serviceTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, serviceTimeout, silent)
	defer cancel()
	result, err := call(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return result, err
}
