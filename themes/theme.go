// Package themes gives each role in the console a colour. Themes are YAML files, built in or the user's own.
package themes

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Role is what a colour is for.
type Role uint8

// The roles.
const (
	Text Role = iota
	Muted
	Border
	Accent
	Create
	Update
	Replace
	Delete
	Success
	Warning
	Error
	Secret
	Background
	// Selection is the background of the row under the cursor.
	Selection
	roles
)

func roleNames() []string {
	return []string{
		"text", "muted", "border", "accent", "create", "update", "replace", "delete",
		"success", "warning", "error", "secret", "background", "selection",
	}
}

// Color is "#rrggbb", a number from the terminal's palette, or "" for the terminal's own default.
type Color string

// Palette has a colour for each Role.
type Palette [roles]Color

// Theme is a set of colours.
type Theme struct {
	// Colors is for terminals with 256 colours or more, and Basic for those with 16.
	Colors, Basic Palette
}

var hexColor = regexp.MustCompile(`^#([0-9a-f]{3}|[0-9a-f]{6})$`)

// ParseColor reads "#rgb", "#rrggbb", a number from 0 to 255, "default", or a name such as "red" or "bright-red".
func ParseColor(text string) (Color, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	name, bright := strings.CutPrefix(text, "bright-")
	names := []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}
	if i := slices.Index(names, name); i >= 0 {
		if bright {
			i += 8
		}
		return Color(strconv.Itoa(i)), true
	}
	if n, err := strconv.ParseUint(text, 10, 8); err == nil {
		return Color(strconv.FormatUint(n, 10)), true
	}
	if hexColor.MatchString(text) {
		return Color(text), true
	}
	return "", text == "default"
}
