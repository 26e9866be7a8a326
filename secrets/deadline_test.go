package secrets

import (
	"context"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
)

type silentService struct{}

func (silentService) Wrap(ctx context.Context, _ *url.URL, _ []byte) ([]byte, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func (s silentService) Unwrap(ctx context.Context, key *url.URL, wrapped []byte) ([]byte, error) {
	return s.Wrap(ctx, key, wrapped)
}

func TestASilentKeyServiceIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		access := NewAccess(Options{Services: map[string]Service{"silent": silentService{}}})
		_, wrapErr := access.Create(t.Context(), "silent://key")
		_, unwrapErr := access.unwrapByService(t.Context(), Recipient{Address: "silent://key"})
		for _, err := range []error{wrapErr, unwrapErr} {
			if err == nil || !strings.Contains(err.Error(), "did not answer within 1m0s") {
				t.Errorf("got %v", err)
			}
		}
	})
}
