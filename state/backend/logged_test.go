package backend_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/cairn/cairn/state/backend"
)

type overloaded struct{ backend.Backend }

func (overloaded) Put(context.Context, string, []byte, backend.Condition) (backend.Version, error) {
	return "", backend.Transient(errors.New("slow down"))
}

func TestTheLogShowsARequestThatWillBeTriedAgain(t *testing.T) {
	var out strings.Builder
	log := slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{Level: slog.LevelDebug}))
	logged := backend.Logged(overloaded{}, log)
	if _, err := logged.Put(t.Context(), "head", []byte("content"), backend.Condition{}); !backend.IsTransient(err) {
		t.Errorf("got %v", err)
	}
	if got := out.String(); !strings.Contains(got, `error="slow down" transient=true`) || strings.Contains(got, "content") {
		t.Errorf("the log holds %s", got)
	}
	if _, isDisk := logged.(backend.Disk); isDisk {
		t.Error("a remote backend became a disk")
	}
	if backend.Logged(overloaded{}, slog.New(slog.DiscardHandler)) != (overloaded{}) {
		t.Error("a backend was wrapped for a log that is off")
	}
}
