package command

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/state/resource"
)

func TestOutputIsMaskedBeforeItIsCut(t *testing.T) {
	secret := strings.Repeat("planted", 100)
	secrets := &resource.SecretTexts{}
	secrets.Add(resource.String(secret).AsSecret())
	filler := strings.Repeat("x", 2*shownWidth)
	for name, c := range map[string]struct {
		printed    string
		overflowed bool
		want       string
	}{
		"across both cuts of a line": {printed: secret + filler + secret, want: "x[secret]"},
		"the last of many lines":     {printed: strings.Repeat("line\n", 100) + secret + "\n", want: "line\n[secret]"},
		"cut as it arrived":          {printed: "first" + filler + secret[:50], overflowed: true, want: "first"},
	} {
		stream := &capture{overflowed: c.overflowed}
		stream.text.WriteString(c.printed)
		got := stream.excerpt(secrets)
		if strings.Contains(got, "planted") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
		if len(got) > shownWidth+100 || strings.Count(got, "\n") >= shownLines {
			t.Errorf("%s: %d bytes are too many", name, len(got))
		}
	}
}
