package install

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/cairn/cairn/providers/driver"
)

// cut makes the registry send only half of a file, so many times. It returns the count of requests for that file.
func (r *registry) cut(file string, times int32, stateLength bool) *atomic.Int32 {
	var requests atomic.Int32
	r.intercept = func(w http.ResponseWriter, asked string, data []byte) bool {
		if asked != file || requests.Add(1) > times {
			return false
		}
		if stateLength {
			w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		}
		must(w.Write(data[:len(data)/2]))
		must(0, http.NewResponseController(w).Flush())
		return true
	}
	return &requests
}

func TestADownloadThatIsCutShortIsTriedAgain(t *testing.T) {
	for _, test := range []struct {
		file        string
		stateLength bool
	}{{"archive", true}, {"archive", false}, {"sums", true}, {"signature", true}} {
		r := newRegistry(t)
		p := r.publish("1.0.0", smallArchive("genuine"))
		requests := r.cut(test.file, 2, test.stateLength)
		options := r.options(t)
		var finished []driver.Progress
		options.Progress = func(at driver.Progress) {
			if at.Finished {
				finished = append(finished, at)
			}
		}
		binary := must(New(options).Ensure(t.Context(), r.want()))
		if content := string(must(os.ReadFile(binary.Path))); content != "genuine" || requests.Load() != 3 {
			t.Errorf("%+v: installed %q after %d requests", test, content, requests.Load())
		}
		if len(finished) != 1 || finished[0].Done != int64(len(p.archive)) {
			t.Errorf("%+v: the download ended as %+v", test, finished)
		}
	}
}

func TestRetriesEnd(t *testing.T) {
	r := newRegistry(t)
	r.publish("1.0.0", smallArchive("genuine"))
	requests := r.cut("archive", 100, true)
	_, err := New(r.options(t)).Ensure(t.Context(), r.want())
	wantError(t, err, "cut short: unexpected EOF (tried 3 times)")
	if requests.Load() != maxTries {
		t.Errorf("%d requests", requests.Load())
	}

	requests = r.cut("archive", 100, true)
	ctx, cancel := context.WithCancel(t.Context())
	options := r.options(t)
	options.Progress = func(driver.Progress) { cancel() }
	if _, err := New(options).Ensure(ctx, r.want()); !errors.Is(err, context.Canceled) || requests.Load() != 1 {
		t.Errorf("after a stop, got %v and %d requests", err, requests.Load())
	}

	err = untilWhole(t.Context(), 1, func(ctx context.Context) error {
		<-ctx.Done()
		return errCut
	})
	wantError(t, err, "took longer than")
}
