package userfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestTextIsDecodedOrRefused(t *testing.T) {
	for _, saved := range []string{"a: é", "\ufeffa: é", "\xff\xfea\x00:\x00 \x00\xe9\x00"} {
		whole, err := Text("f", []byte(saved))
		streamed, streamErr := io.ReadAll(UTF8(strings.NewReader(saved)))
		if string(whole) != "a: é" || string(streamed) != "a: é" || errors.Join(err, streamErr) != nil {
			t.Errorf("%q gave %q and %q: %v, %v", saved, whole, streamed, err, streamErr)
		}
	}
	for _, saved := range []string{"a: 1\nb: caf\xe9", "a: 1\r\n# caf\xe9 \r\nc: 2", "\ufeffa: 1\nb: \xe9t\xe9\n"} {
		if _, err := ParseYAML("f.yaml", []byte(saved)); fmt.Sprint(err) != "f.yaml:2: "+ErrNotUTF8.Error() {
			t.Errorf("%q gave %v", saved, err)
		}
		if _, err := io.ReadAll(UTF8(strings.NewReader(saved))); !errors.Is(err, ErrNotUTF8) {
			t.Errorf("%q, as a stream, gave %v", saved, err)
		}
	}
}
