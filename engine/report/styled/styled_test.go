package styled

import (
	"slices"
	"testing"
)

func TestASpanWrittenByHandIsEscapedAndMeasuredLikeAnyOther(t *testing.T) {
	const text = "日本\x1b[2J"
	for _, line := range []Line{Text(Plain, text), {{Text: text}}} {
		if got := line.Width(); got != 11 {
			t.Errorf("%q is %d columns wide, want 11", line, got)
		}
		if got := line.Clip(9).String(); got != `日本\x1b…` {
			t.Errorf("clipping gave %q", got)
		}
		if got := line[0].Measured().Text; got != `日本\x1b[2J` {
			t.Errorf("the terminal would get %q", got)
		}
	}
}

func TestAChangedWordStandsOutInAnyColour(t *testing.T) {
	line := Join(Text(Added, "wait "), Text(AddedWord, "90s"))
	muted := line.In(Muted)
	if muted[0].Attr != 0 || muted[1].Attr != Reverse || muted[1].Tone != Muted || line[1].Tone != AddedWord {
		t.Errorf("%#v became %#v", line, muted)
	}
}

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"plain %2F 日本 👍":   "plain %2F 日本 👍",
		"\x1b[2Jgone\r\n":  `\x1b[2Jgone\r\n`,
		"c1\u009b del\x7f": `c1\u009b del\x7f`,
		"txt\u202eexe":     `txt\u202eexe`,
		"bad\xff\xfe":      `bad\xff\xfe`,
	} {
		if got := Escape(text); got != want || Escape(got) != got {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
	if got := EscapeLines("a\tb\r\nc\rd\n"); !slices.Equal(got, []string{"a    b", `c\rd`}) {
		t.Errorf("EscapeLines gave %q", got)
	}
}
