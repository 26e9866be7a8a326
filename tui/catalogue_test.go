package tui

import (
	"strings"
	"testing"
)

func TestAProjectIsMadeFromTheCatalogue(t *testing.T) {
	w := newWorld(t)
	w.write("Cairn.workspace.yaml", "templates: [.templates, absent]\n")
	w.write(".templates/worker/Cairn.yaml", "name: ${PROJECT}\nruntime: yaml\ntemplate:\n  displayName: Queue worker\n  config:\n"+
		"    size: {default: small}\n    pager: {secret: true, description: The paging key}\n")

	s := w.console(120, 30).press("P").
		sees("worker", "Queue worker", "The paging key", "hetzner-servers", "A catalogue is left out")
	s.press("enter", "ctrl+u", "jobs", "enter", "not a name", "enter", "enter", "enter", "hunter22").misses("hunter22")
	s.press("enter").sees("is not a project name")
	s.press("tab", "tab", "ctrl+u", "enter", "enter", "enter", "enter").sees("Made the project jobs", "dev")

	if file := w.read("jobs/Cairn.dev.yaml"); !strings.Contains(file, "jobs:size: small") ||
		!strings.Contains(file, "secure:") || strings.Contains(file, "hunter22") {
		t.Errorf("the stack file is:\n%s", file)
	}
}
