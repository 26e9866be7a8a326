package cmd

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// serveGoogle stands in for the topics of Pub/Sub. It is also the story's proxy, and passes nothing on, so that the
// google provider reaches no other host. The create of a topic named "stall" writes the file "stalled", and gets no
// answer.
func serveGoogle(ts *testscript.TestScript, t testing.TB) {
	stalled := ts.MkAbs("stalled")
	var mu sync.Mutex
	topics := map[string]document{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/topics/stall") {
			// The server notices a client that goes away only once the body has been read.
			decoded(r.Body)
			_ = os.WriteFile(stalled, []byte("waiting"), 0o600) // the story waits for it, and fails without it
			<-r.Context().Done()
			return
		}
		mu.Lock()
		defer mu.Unlock()
		name := strings.TrimPrefix(r.URL.Path, "/v1/")
		switch {
		case !strings.HasPrefix(r.URL.Path, "/v1/"):
			http.Error(w, "only Pub/Sub is served here", http.StatusForbidden)
			return
		case r.Method == http.MethodPut:
			topics[name] = decoded(r.Body)
			topics[name]["name"] = name
		case topics[name] == nil:
			http.NotFound(w, r)
			return
		case r.Method == http.MethodPatch:
			changes, _ := decoded(r.Body)["topic"].(document)
			maps.Copy(topics[name], changes)
		}
		_ = json.NewEncoder(w).Encode(topics[name])
	}))
	t.Cleanup(server.Close)
	ts.Setenv("GOOGLE_PUBSUB_CUSTOM_ENDPOINT", server.URL+"/v1/")
	ts.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "testing")
	ts.Setenv("GOOGLE_PROJECT", "shop-testing")
	ts.Setenv("HTTP_PROXY", server.URL)
	ts.Setenv("HTTPS_PROXY", server.URL)
}
