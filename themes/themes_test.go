package themes

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"
)

func loadText(t *testing.T, text string) (Theme, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mine.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load("mine", dir)
}

// contrast is WCAG's ratio.
func contrast(t *testing.T, a, b Color) float64 {
	luminance := func(c Color) float64 {
		color, err := colorful.Hex(string(c))
		if err != nil {
			t.Fatal(err)
		}
		r, g, b := color.LinearRgb()
		return 0.2126*r + 0.7152*g + 0.0722*b + 0.05
	}
	x, y := luminance(a), luminance(b)
	return math.Max(x, y) / math.Min(x, y)
}

func TestBuiltInThemesAreLegible(t *testing.T) {
	for name, least := range map[string]float64{"dark": 4.5, "light": 4.5, "colorblind": 4.5, "high-contrast": 7} {
		theme, err := Load(name, "")
		if err != nil {
			t.Fatal(err)
		}
		for role := range Background {
			for _, ground := range []Role{Background, Selection} {
				if ratio := contrast(t, theme.Colors[role], theme.Colors[ground]); role != Border && ratio < least {
					t.Errorf("%s: %s on %s has a contrast of %.1f", name, roleNames()[role], roleNames()[ground], ratio)
				}
			}
		}
	}
}

func TestAThemeFileAsPeopleSaveIt(t *testing.T) {
	theme, err := loadText(t, "\ufeffextends: Light\r\ncolors:\r\n  Accent: \"#FF8800\"\r\n  background: default\r\n  delete: 196\r\nbasic:\r\n  accent: Bright-Red\r\n")
	light, _ := Load("light", "")
	want := light.Colors
	want[Accent], want[Background], want[Delete] = "#ff8800", "", "196"
	if err != nil || theme.Colors != want || theme.Basic[Accent] != "9" {
		t.Errorf("got %v, %v", theme, err)
	}
}

func TestABrokenThemeNamesItsLineAndGivesTheDefault(t *testing.T) {
	for text, want := range map[string]string{
		"colors:\n  text: white\n  accent: #ff8800\n": "mine.yaml:3: accent has no colour",
		"colors:\n  acent: red\n":                     `mine.yaml:2: "acent" is not a role`,
		"\n\ncolors:\n  text: 256\n":                  `mine.yaml:4: "256" is not a colour`,
		"extends: solar\n":                            `mine.yaml:1: "solar" is not a built-in theme`,
		"colours: {text: red}\n":                      `mine.yaml:1: "colours" is not a part of a theme`,
		"colors:\n  text: red\n\taccent: blue\n":      "mine.yaml:2:",
	} {
		if theme, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) || theme != Default() {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
	if _, err := Load("solar", t.TempDir()); err == nil ||
		!strings.Contains(err.Error(), "choose from colorblind, dark") {
		t.Errorf("an unknown name gave %v", err)
	}
}
