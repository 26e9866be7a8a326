package cmd

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// serveUnanswered stands between a story and moto. It passes on every request, but writes the reply to those that name
// an action into the file "unanswered", and keeps the client waiting.
func serveUnanswered(ts *testscript.TestScript, t testing.TB, action string) {
	moto, err := url.Parse(ts.Getenv("AWS_ENDPOINT_URL"))
	ts.Check(err)
	proxy, file := httputil.NewSingleHostReverseProxy(moto), ts.MkAbs("unanswered")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !bytes.Contains(body, []byte("Action="+action+"&")) {
			proxy.ServeHTTP(w, r)
			return
		}
		reply := httptest.NewRecorder()
		proxy.ServeHTTP(reply, r)
		if err := os.WriteFile(file, reply.Body.Bytes(), 0o600); err != nil {
			t.Error(err)
		}
		<-r.Context().Done()
	}))
	t.Cleanup(server.Close)
	ts.Setenv("AWS_ENDPOINT_URL", server.URL)
}
