package tui

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

// helpPopup lists the keys of a screen, whose section of the key map is own, beside those that work everywhere.
func helpPopup(keyMap *keys.Map, own string, width int) *popup {
	wanted := []string{own, "stack"}
	switch own {
	case "deploy":
		wanted = slices.Insert(wanted, 1, "step", "failure")
	case "global":
		wanted = nil
	}
	var near []styled.Line
	for _, name := range wanted {
		near = append(near, helpFor(keyMap, name)...)
	}
	general := append(helpFor(keyMap, "global"), section("Signs", []styled.Line{
		plain("+ create  ~ update  ± replace  - delete  = import"),
		plain("≠ changed  ✗ gone  ? unread  z snoozed"),
	})...)
	if width < wideDialog+4 || near == nil {
		return &popup{title: "Keys", body: append(near, general...)[1:]}
	}
	const half = (wideDialog - draw.BoxMargin) / 2
	body := make([]styled.Line, max(len(near), len(general)))
	copy(body, near)
	for i, line := range general {
		body[i] = join(body[i].Clip(half-1).Fit(half), line.Clip(half))
	}
	return &popup{title: "Keys", wide: true, body: body[1:]}
}

func helpFor(keyMap *keys.Map, name string) []styled.Line {
	bindings, column := keyMap.In(name), 0
	for _, b := range bindings {
		column = max(column, plain(strings.Join(b.Keys, " ")).Width()+2)
	}
	var lines []styled.Line
	for _, b := range bindings {
		lines = append(lines, join(strong(strings.Join(b.Keys, " ")).Fit(column), plain(b.Help)))
	}
	sections := keys.Sections()
	at := slices.IndexFunc(sections, func(s keys.Section) bool { return s.Name == name })
	return section(sections[at].Title, lines)
}
