package conformance

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"

	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/backend"
	"github.com/cairn/cairn/state/backend/azure"
	"github.com/cairn/cairn/state/backend/file"
	"github.com/cairn/cairn/state/backend/gcs"
	"github.com/cairn/cairn/state/backend/s3"
)

type fault int

const (
	none fault = iota
	// refused fails a request before it takes effect, and lostReply after.
	refused
	lostReply
)

// link is one client's connection to a backend. Its plan decides the fate of each request, and may block it.
type link struct {
	plan            atomic.Pointer[func(write bool) fault]
	requests, bytes atomic.Int64
	// unconditional makes the store ignore the conditions on writes.
	unconditional atomic.Bool
	// inspect, if set, sees each HTTP request first. It may change it, or return a status to refuse it with.
	inspect func(r *http.Request, body []byte) int
}

func (l *link) set(plan func(write bool) fault) { l.plan.Store(&plan) }

func (l *link) heal() { l.plan.Store(nil) }

func (l *link) next(write bool, size int) fault {
	l.requests.Add(1)
	l.bytes.Add(int64(size))
	if plan := l.plan.Load(); plan != nil {
		return (*plan)(write)
	}
	return none
}

// site is one running backend. Its connect returns a driver whose requests pass through a link.
type site struct {
	scheme  string
	local   bool
	connect func(t *testing.T, l *link) backend.Opener
}

// place is a folder of a site that one test has to itself.
type place struct {
	site
	url, identity string
}

func (s site) place() place {
	return place{s, s.scheme + "://bucket/" + strings.ToLower(rand.Text()), secrets.NewIdentity()}
}

func (p place) open(t *testing.T, options state.Options) (*state.Store, *link) {
	t.Helper()
	l := &link{}
	options.Drivers = map[string]backend.Opener{p.scheme: p.connect(t, l)}
	options.Secrets = secrets.NewAccess(secrets.Options{Getenv: lookup(map[string]string{"CAIRN_IDENTITY": p.identity})})
	if options.Heartbeat == 0 {
		options.Heartbeat = time.Hour
	}
	return must(state.Open(t.Context(), p.url, options)), l
}

// objects returns the backend itself, for a test that harms what is stored.
func (p place) objects(t *testing.T) backend.Backend {
	return must(p.connect(t, &link{})(t.Context(), must(url.Parse(p.url)), nil))
}

func lookup(env map[string]string) func(string) string {
	return func(name string) string { return env[name] }
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// proxy stands before an emulator. It passes one request at a time, since the emulators check a condition and write
// in two steps where the real stores do it in one. Every listing is cut into pages of three.
func proxy(t *testing.T, l *link, target string, turn *sync.Mutex) string {
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(target)))
	transport := &http.Transport{}
	forward.Transport = transport
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		r.TransferEncoding = nil
		fate := l.next(r.Method != http.MethodGet, len(body))
		if fate == refused {
			http.Error(w, "", http.StatusServiceUnavailable)
			return
		}
		if l.inspect != nil {
			if status := l.inspect(r, body); status != 0 {
				http.Error(w, "", status)
				return
			}
		}
		query := r.URL.Query()
		for marker, size := range map[string]string{"list-type": "max-keys", "comp": "maxresults", "fields": "maxResults"} {
			if query.Has(marker) {
				query.Set(size, "3")
			}
		}
		if l.unconditional.Load() {
			query.Del("ifGenerationMatch")
			r.Header.Del("If-Match")
			r.Header.Del("If-None-Match")
		}
		r.URL.RawQuery = query.Encode()
		reply := httptest.NewRecorder()
		turn.Lock()
		func() {
			defer turn.Unlock()
			forward.ServeHTTP(reply, r.WithContext(context.WithoutCancel(r.Context())))
		}()
		if fate == lostReply {
			panic(http.ErrAbortHandler)
		}
		for name, values := range reply.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes())
	}))
	t.Cleanup(func() { server.Close(); transport.CloseIdleConnections() })
	return server.URL
}

// remote makes a site of an emulator. The configure function points a driver at an endpoint.
func remote(scheme, target string, open backend.Opener, configure func(endpoint string) (query string, env map[string]string)) site {
	var turn sync.Mutex
	return site{scheme: scheme, connect: func(t *testing.T, l *link) backend.Opener {
		query, env := configure(proxy(t, l, target, &turn))
		return func(ctx context.Context, location *url.URL, _ func(string) string) (backend.Backend, error) {
			location.RawQuery = query
			return open(ctx, location, lookup(env))
		}
	}}
}

func send(t *testing.T, method, address, body string) {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	check(t, err)
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s", method, address, reply.Status)
	}
}

func moto(t *testing.T) site {
	target, _ := testbed.Moto(t)
	send(t, http.MethodPut, target+"/bucket", "")
	return remote("s3", target, s3.Open, func(endpoint string) (string, map[string]string) {
		return "region=us-east-1&s3ForcePathStyle=true&disableSSL=true&endpoint=" + strings.TrimPrefix(endpoint, "http://"),
			map[string]string{"AWS_ACCESS_KEY_ID": "testing", "AWS_SECRET_ACCESS_KEY": "testing"}
	})
}

func fakeGCS(t *testing.T) site {
	port := testbed.Port(t)
	testbed.Serve(t, port, exec.Command(testbed.Program(t, "fake-gcs-server"),
		"-scheme", "http", "-host", "127.0.0.1", "-port", port, "-backend", "memory", "-log-level", "error"))
	target := "http://127.0.0.1:" + port
	send(t, http.MethodPost, target+"/storage/v1/b?project=test", `{"name": "bucket"}`)
	return remote("gs", target, gcs.Open, func(endpoint string) (string, map[string]string) {
		return "", map[string]string{"STORAGE_EMULATOR_HOST": endpoint}
	})
}

// azurite is reached with a SAS token, since a shared key would sign the query that the proxy changes.
func azurite(t *testing.T) site {
	const account = "cairntest"
	port, key := testbed.Port(t), base64.StdEncoding.EncodeToString([]byte(rand.Text()))
	server := exec.Command(testbed.Program(t, "azurite-blob"), "--blobHost", "127.0.0.1", "--blobPort", port,
		"--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent")
	server.Dir, server.Env = t.TempDir(), append(server.Environ(), "AZURITE_ACCOUNTS="+account+":"+key)
	testbed.Serve(t, port, server)
	target, credential := "http://127.0.0.1:"+port, must(container.NewSharedKeyCredential(account, key))
	must(must(container.NewClientWithSharedKeyCredential(target+"/"+account+"/bucket", credential, nil)).Create(t.Context(), nil))

	for name, env := range map[string]map[string]string{
		"shared key":        {"AZURE_STORAGE_ACCOUNT": account, "AZURE_STORAGE_KEY": key, "AZURE_STORAGE_PROTOCOL": "http", "AZURE_STORAGE_DOMAIN": "127.0.0.1:" + port},
		"connection string": {"AZURE_STORAGE_CONNECTION_STRING": fmt.Sprintf("AccountName=%s;AccountKey=%s;BlobEndpoint=%s/%[1]s", account, key, target)},
	} {
		options := state.Options{Getenv: lookup(env), Drivers: map[string]backend.Opener{"azblob": azure.Open}}
		if err := must(state.Open(t.Context(), "azblob://bucket", options)).Check(t.Context()); err != nil {
			t.Errorf("with a %s: %v", name, err)
		}
	}

	token := must(sas.AccountSignatureValues{ExpiryTime: time.Now().Add(time.Hour).UTC(), Permissions: "rwdlac", ResourceTypes: "co"}.SignWithSharedKey(credential))
	return remote("azblob", target, azure.Open, func(endpoint string) (string, map[string]string) {
		return "protocol=http&storage_account=" + account + "&domain=" + strings.TrimPrefix(endpoint, "http://"),
			map[string]string{"AZURE_STORAGE_SAS_TOKEN": token.Encode()}
	})
}

// folder is the local backend. Without its Disk methods it runs the object stores' protocol, with no emulator.
func folder(t *testing.T, local bool) site {
	root := t.TempDir()
	return site{scheme: "folder", local: local, connect: func(_ *testing.T, l *link) backend.Opener {
		return func(_ context.Context, location *url.URL, _ func(string) string) (backend.Backend, error) {
			disk := faultyDisk{file.Folder(root + location.Path), l}
			if local {
				return disk, nil
			}
			return struct{ backend.Backend }{disk}, nil
		}
	}}
}

type faultyDisk struct {
	backend.Disk
	link *link
}

func (l *link) do(write bool, size int, request func() error) error {
	fate := l.next(write, size)
	if fate == refused {
		return backend.Transient(errors.New("refused"))
	}
	err := request()
	if fate == none {
		return err
	}
	return backend.Transient(errors.New("the reply was lost"))
}

func (d faultyDisk) Get(ctx context.Context, key string) (data []byte, version backend.Version, err error) {
	err = d.link.do(false, 0, func() (err error) {
		data, version, err = d.Disk.Get(ctx, key)
		return err
	})
	return data, version, err
}

func (d faultyDisk) Put(ctx context.Context, key string, data []byte, when backend.Condition) (version backend.Version, err error) {
	if d.link.unconditional.Load() {
		when = backend.Condition{}
	}
	err = d.link.do(true, len(data), func() (err error) {
		version, err = d.Disk.Put(ctx, key, data, when)
		return err
	})
	return version, err
}

func (d faultyDisk) Delete(ctx context.Context, key string) error {
	return d.link.do(true, 0, func() error { return d.Disk.Delete(ctx, key) })
}

func (d faultyDisk) Create(key string) (io.WriteCloser, error) {
	log, err := d.Disk.Create(key)
	return faultyLog{log, d.link}, err
}

// faultyLog is a disk that fills up, and takes half of the write that it refuses.
type faultyLog struct {
	io.WriteCloser
	link *link
}

func (l faultyLog) Write(data []byte) (int, error) {
	switch l.link.next(true, len(data)) {
	case refused:
		n, _ := l.WriteCloser.Write(data[:len(data)/2])
		return n, errors.New("no space left on device")
	case lostReply:
		n, _ := l.WriteCloser.Write(data)
		return n, errors.New("input/output error")
	default:
		return l.WriteCloser.Write(data)
	}
}
