package tui

import "testing"

func TestTheConfirmationNamesWhatLosesItsProtection(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("db", {}, { protect: true }); thing("logs", {}, { retainOnDelete: true });`)
	w.up("shop/dev")
	w.program("shop", `thing("db"); thing("logs");`)

	s := w.console(100, 30).press("p").sees("lift protection")
	s.press("a").sees("Apply to shop / dev?", "No longer protected", "No longer retained on delete")
}
