package conformance

import (
	"crypto/md5"
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"github.com/cairn/cairn/state"
)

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
