package conformance

import (
	"crypto/md5"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/cairn/cairn/state"
)

// A bucket's policy may keep a user out of one stack. Looking for a lost head must not stumble over that stack.
func besideAForbiddenStack(t *testing.T, p place) {
	owner, _ := p.open(t, state.Options{})
	deploy(t, created(t, owner), "a")

	store, l := p.open(t, state.Options{})
	l.inspect = func(r *http.Request, _ []byte) int {
		if strings.Contains(r.URL.Path, "/shop/dev.head") || strings.Contains(r.URL.Path, "/shop.dev.") {
			return http.StatusForbidden
		}
		return 0
	}
	if _, err := store.Stack(dev).Load(t.Context()); err == nil || errors.Is(err, state.ErrNotFound) {
		t.Fatalf("reading the forbidden stack gave %v", err)
	}
	check(t, store.Stack(state.Ref{Project: "shop", Name: "mine"}).Create(t.Context()))
}

// compatibleStores has the proxy behave as stores do that speak S3's protocol with a difference.
func compatibleStores(t *testing.T, s site) {
	for name, inspect := range map[string]func(*http.Request, []byte) int{
		"a store that refuses a quoted ETag, as Ceph does": func(r *http.Request, _ []byte) int {
			tag := r.Header.Get("If-Match")
			if strings.Contains(tag, `"`) {
				return http.StatusPreconditionFailed
			}
			if tag != "" {
				r.Header.Set("If-Match", `"`+tag+`"`)
			}
			return 0
		},
		"a store that ignores a bare ETag": func(r *http.Request, _ []byte) int {
			if !strings.Contains(r.Header.Get("If-Match"), `"`) {
				r.Header.Del("If-Match")
			}
			return 0
		},
		"a bucket with Object Lock, which needs a checksum": func(r *http.Request, body []byte) int {
			sum := md5.Sum(body)
			if r.Method == http.MethodPut && r.Header.Get("Content-MD5") != base64.StdEncoding.EncodeToString(sum[:]) {
				return http.StatusBadRequest
			}
			return 0
		},
	} {
		t.Run(name, func(t *testing.T) {
			store, l := s.place().open(t, state.Options{})
			l.inspect = inspect
			check(t, store.Check(t.Context()))
			live(t, store)
		})
	}
}
