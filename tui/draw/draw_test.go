package draw

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/themes"
)

func randomLine(random *rand.Rand) styled.Line {
	pieces := []string{"a", "word", " ", "  ", "日本語", "é", "e\u0301", "👍", "👨‍👩‍👧", "─", "≠", "\x1b[31m", "\n", "+ "}
	var line styled.Line
	for range random.IntN(6) {
		var text string
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		line = styled.Join(line, styled.Text(styled.Plain, text))
	}
	return line
}

func TestColumnsStayStraight(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		a, b, width := randomLine(random), randomLine(random), 12+random.IntN(50)
		exact := Box{Title: a, Corner: b, Foot: b}.Draw([]styled.Line{a, b}, width, 5)
		exact = append(exact, a.Fit(width), Spread(a, b, width), Splice(a.Fit(width), b.Fit(5), 3))
		for _, line := range exact {
			if text := line.String(); ansi.StringWidth(text) != width || line.Width() != width ||
				strings.ContainsAny(text, "\x1b\n") {
				t.Fatalf("%q is not %d columns of plain text", text, width)
			}
		}
		var rejoined string
		for _, line := range Wrap([]styled.Line{a}, width) {
			rejoined += line.String()
			if ansi.StringWidth(line.String()) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		if strings.ReplaceAll(rejoined, " ", "") != strings.ReplaceAll(a.String(), " ", "") {
			t.Fatalf("wrapping %q gave %q", a, rejoined)
		}
	}
}

func TestEachTerminalGetsOnlyItsColours(t *testing.T) {
	line := styled.Join(styled.Text(styled.Removed, "a").With(styled.Bold), styled.Text(styled.Muted, "b"), styled.Text(styled.Accent, "c").With(styled.Selected))
	for env, allowed := range map[string]string{
		"TERM=xterm-256color COLORTERM=truecolor":              `^(0|(1;)?38;2;[\d;]+)$`,
		"TERM=xterm-256color":                                  `^(0|(1;)?38;5;\d+;48;5;\d+)$`,
		"TERM=xterm":                                           `^(0|1;91|2|7)$`,
		"TERM=xterm-256color COLORTERM=truecolor NO_COLOR=yes": `^[0127]$`,
	} {
		frame := NewPainter(themes.Default(), strings.Fields(env)).Paint([]styled.Line{line}, "#ff0000")
		sequences := regexp.MustCompile("\x1b\\[([^m]*)m").FindAllStringSubmatch(frame, -1)
		for _, sequence := range sequences {
			if !regexp.MustCompile(allowed).MatchString(sequence[1]) {
				t.Errorf("%s got the sequence %q", env, sequence[1])
			}
		}
		if len(sequences) != 7 || ansi.Strip(frame) != "abc" {
			t.Errorf("%s got %q, want three styles", env, frame)
		}
	}
}
