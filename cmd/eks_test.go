package cmd

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// eksGaps stands before moto, and adds what moto lacks of EKS: a cluster's access settings, access entries, add-ons
// and the public parameters that name images. It keeps what it is sent, and checks none of it.
type eksGaps struct {
	mu   sync.Mutex
	kept map[string]document
}

type document = map[string]any

func serveEKS(ts *testscript.TestScript, t testing.TB) {
	moto, err := url.Parse(ts.Getenv("AWS_ENDPOINT_URL"))
	ts.Check(err)
	gaps := &eksGaps{kept: map[string]document{}}
	proxy := httputil.NewSingleHostReverseProxy(moto)
	mux := http.NewServeMux()
	mux.Handle("/", proxy)
	mux.HandleFunc("POST /{$}",
		reply(document{"Parameter": document{"Name": "image", "Type": "String", "Value": "ami-12c6146b"}}))
	mux.HandleFunc("/addons/supported-versions",
		reply(document{"addons": []document{{"addonVersions": []document{{"addonVersion": "v1.0.0-eksbuild.1"}}}}}))
	mux.HandleFunc("POST /clusters", gaps.amend(proxy))
	mux.HandleFunc("GET /clusters/{cluster}", gaps.amend(proxy))
	mux.HandleFunc("GET /clusters/{cluster}/node-groups/{group}", gaps.amend(proxy))
	gaps.collection(mux, "access-entries", "accessEntry", "principalArn")
	gaps.collection(mux, "addons", "addon", "addonName")
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	ts.Setenv("AWS_ENDPOINT_URL_EKS", server.URL)
	ts.Setenv("AWS_ENDPOINT_URL_SSM", server.URL)
}

func reply(body document) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(body) }
}

func decoded(body io.Reader) (d document) {
	_ = json.NewDecoder(body).Decode(&d) // a request may have no body
	return d
}

// amend gives a cluster its access settings back, and takes from a node group the SSH key that moto makes up.
func (g *eksGaps) amend(moto http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var sent bytes.Buffer
		r.Body = io.NopCloser(io.TeeReader(r.Body, &sent))
		answer := httptest.NewRecorder()
		moto.ServeHTTP(answer, r)
		body := decoded(answer.Body)
		g.mu.Lock()
		defer g.mu.Unlock()
		if cluster, ok := body["cluster"].(document); ok {
			name, _ := cluster["name"].(string)
			if r.Method == http.MethodPost {
				g.kept[name] = document{"accessConfig": decoded(&sent)["accessConfig"]}
			}
			maps.Copy(cluster, g.kept[name])
		}
		if group, ok := body["nodegroup"].(document); ok {
			delete(group, "remoteAccess")
		}
		w.Header().Set("X-Amzn-Errortype", answer.Header().Get("X-Amzn-Errortype"))
		w.WriteHeader(answer.Code)
		reply(body)(w, r)
	}
}

// collection serves one kind of a cluster's objects, each of which is named by a field.
func (g *eksGaps) collection(mux *http.ServeMux, folder, kind, field string) {
	serve := func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		key := r.URL.Path
		if r.Method == http.MethodPost {
			object := decoded(r.Body)
			name, _ := object[field].(string)
			object["clusterName"], object["status"] = r.PathValue("cluster"), "ACTIVE"
			object["createdAt"], object["modifiedAt"] = 1, 1
			key = path.Join(key, name)
			g.kept[key] = object
		}
		object, found := g.kept[key]
		if !found {
			w.Header().Set("X-Amzn-Errortype", "ResourceNotFoundException")
			w.WriteHeader(http.StatusNotFound)
		}
		if r.Method == http.MethodDelete {
			delete(g.kept, key)
		}
		reply(document{kind: object})(w, r)
	}
	mux.HandleFunc("POST /clusters/{cluster}/"+folder, serve)
	mux.HandleFunc("/clusters/{cluster}/"+folder+"/{name}", serve)
}
