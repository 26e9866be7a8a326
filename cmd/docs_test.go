package cmd

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/testbed"
)

func TestTheManualNamesEveryCommand(t *testing.T) {
	manual, err := os.ReadFile("../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	var visit func(*cobra.Command)
	visit = func(parent *cobra.Command) {
		for _, c := range parent.Commands() {
			// The table lists the commands of a group together, as in `stack init\|ls`.
			pattern := parent.Name() + ` ([a-z-]+\\\|)*` + c.Name() + `\b`
			if !parent.HasParent() {
				pattern = "`" + c.Name() + `\b`
			}
			if !regexp.MustCompile(pattern).Match(manual) {
				t.Errorf("the page does not name `%s`", c.CommandPath())
			}
			visit(c)
		}
	}
	visit(commandTree())
}

func TestTheDocumentedWorkflowsPassActionlint(t *testing.T) {
	actionlint := testbed.Program(t, "actionlint")
	page, err := os.ReadFile("../docs/ci.md")
	workflows := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1)
	if err != nil || len(workflows) != 3 {
		t.Fatalf("found %d workflows: %v", len(workflows), err)
	}
	for _, workflow := range workflows {
		path := filepath.Join(t.TempDir(), "workflow.yml")
		if err := os.WriteFile(path, workflow[1], 0o600); err != nil {
			t.Fatal(err)
		}
		if said, err := exec.Command(actionlint, path).CombinedOutput(); err != nil {
			t.Errorf("%v:\n%s", err, said)
		}
	}
}
