package install

import (
	"net/http"
	"sync/atomic"
	"testing"
)

func TestABusyRegistryIsAskedAgain(t *testing.T) {
	for refusals, want := range map[int32]string{2: "", 3: "status 503"} {
		r := newRegistry(t)
		r.publish("1.0.0", smallArchive("genuine"))
		var requests atomic.Int32
		r.intercept = func(w http.ResponseWriter, asked string, _ []byte) bool {
			if asked != "archive" || requests.Add(1) > refusals {
				return false
			}
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
			return true
		}
		_, err := New(r.options(t)).Ensure(t.Context(), r.want())
		if want != "" {
			wantError(t, err, want)
		} else if err != nil {
			t.Error(err)
		}
		if requests.Load() != maxTries {
			t.Errorf("%d refusals took %d requests", refusals, requests.Load())
		}
	}
}
