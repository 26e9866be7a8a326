package plugin

import (
	"io"
	"log/slog"
	"strings"
	"testing"
)

func TestAProvidersOwnLogWaitsForItsEnd(t *testing.T) {
	var out strings.Builder
	own := &ownLog{log: slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{Level: LevelOwnLog}))}
	pieces := []string{`{"@message": "HTTP Response", "body": "a\nb`, `", "status": 200}` + "\nplain\n", "unfinished"}
	for _, piece := range pieces {
		_, _ = io.WriteString(own, piece)
	}
	if out.Len() > 0 {
		t.Fatalf("it wrote before the secrets in it could be known: %s", &out)
	}
	own.flush()
	for _, want := range []string{`msg="HTTP Response" body="a\nb" status=200`, "msg=plain\n", "msg=unfinished\n"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &out)
		}
	}
}
