package conformance

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cairn/cairn/state/backend"
	"github.com/cairn/cairn/state/backend/azure"
	"github.com/cairn/cairn/state/backend/gcs"
	"github.com/cairn/cairn/state/backend/s3"
)

// An SDK that copied the body before sending it would report all its progress at once, and a slow link would then
// look silent. So progress must go on after the server has begun to read.
func TestAnUploadReportsProgressAsItIsSent(t *testing.T) {
	data := make([]byte, 48<<20) // far more than the network's buffers hold
	for scheme, c := range map[string]struct {
		open  backend.Opener
		query string
		// needsLength says that the service refuses a body in chunks.
		needsLength bool
	}{
		"s3":     {s3.Open, "region=us-east-1&s3ForcePathStyle=true&disableSSL=true&endpoint=HOST", true},
		"azblob": {azure.Open, "protocol=http&storage_account=test&domain=HOST", true},
		"gs":     {gcs.Open, "", false},
	} {
		t.Run(scheme, func(t *testing.T) {
			var reports, reportsWhileReading, declared, received atomic.Int64
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				first, _ := io.CopyN(io.Discard, r.Body, 1<<20)
				before := reports.Load()
				rest, _ := io.Copy(io.Discard, r.Body)
				reportsWhileReading.Store(reports.Load() - before)
				declared.Store(r.ContentLength)
				received.Store(first + rest)
				if scheme == "azblob" {
					w.WriteHeader(http.StatusCreated)
				}
				_, _ = io.WriteString(w, "{}")
			}))
			defer server.Close()
			host := server.Listener.Addr().String()
			location := must(url.Parse(scheme + "://bucket?" + strings.ReplaceAll(c.query, "HOST", host)))
			objects := must(c.open(t.Context(), location, lookup(map[string]string{
				"AWS_ACCESS_KEY_ID": "testing", "AWS_SECRET_ACCESS_KEY": "testing",
				"AZURE_STORAGE_SAS_TOKEN": "sig=testing", "STORAGE_EMULATOR_HOST": host,
			})))

			ctx := backend.WithProgress(t.Context(), func() { reports.Add(1) })
			must(objects.Put(ctx, "large", data, backend.Condition{}))

			size := int64(len(data))
			if received.Load() < size || c.needsLength && declared.Load() != size {
				t.Errorf("of %d bytes, %d were declared and %d came", size, declared.Load(), received.Load())
			}
			if reportsWhileReading.Load() < 100 {
				t.Errorf("only %d of %d reports came while the server was reading", reportsWhileReading.Load(), reports.Load())
			}
		})
	}
}
