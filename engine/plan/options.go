package plan

import (
	"fmt"
	"slices"
)

// The options that guard an object against deletion, as a program spells them.
const (
	ProtectOption = "protect"
	RetainOption  = "retainOnDelete"
)

// OptionDiff is an option that a change turns on or off.
type OptionDiff struct {
	Option string `json:"option"`
	To     bool   `json:"to"`
}

// WasProtected reports whether the record was protected before the change.
func (c *Change) WasProtected() bool {
	for _, d := range c.OptionDiffs {
		if d.Option == ProtectOption {
			return !d.To
		}
	}
	return c.Protect
}

// TurnsOff reports whether applying the change turns off an option, such as ProtectOption.
func (c *Change) TurnsOff(option string) bool {
	return c.Held == "" && slices.Contains(c.OptionDiffs, OptionDiff{Option: option, To: false})
}

// CheckOptions returns nil if actual turns the same options on and off as approved does. approved may be nil.
func CheckOptions(approved, actual *Change) *Surprise {
	var shown []OptionDiff
	if approved != nil {
		shown = approved.OptionDiffs
	}
	for _, d := range actual.OptionDiffs {
		if !slices.Contains(shown, d) {
			message := fmt.Sprintf("%s would become %t, which the preview did not show", d.Option, d.To)
			return &Surprise{Approved: approved, Message: message}
		}
	}
	for _, d := range shown {
		// A create has no earlier options to differ from.
		if actual.Op != Create && !slices.Contains(actual.OptionDiffs, d) {
			message := fmt.Sprintf("%s would stay %t, though the preview changed it", d.Option, !d.To)
			return &Surprise{Approved: approved, Message: message}
		}
	}
	return nil
}
