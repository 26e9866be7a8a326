package stackfile

import (
	"os"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

func TestAnEditDuringARenameIsNotLost(t *testing.T) {
	p, err := project.Inline(t.TempDir(), "shop")
	if err != nil {
		t.Fatal(err)
	}
	at := Location{Project: p, Stack: state.Ref{Project: "shop", Name: "prod"}}
	write := func(text string) {
		t.Helper()
		if err := os.WriteFile(at.OwnPath(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const before, edited = "config: {size: 1}\n", "config: {size: 1, database: true}\n"
	write(before)
	copyPath, err := at.CopyFor("live")
	if err != nil {
		t.Fatal(err)
	}

	write(edited)
	if err := at.RemoveOriginal(copyPath); err == nil || !strings.Contains(err.Error(), "changed meanwhile") {
		t.Errorf("removing an edited file gave %v", err)
	}
	if kept, err := os.ReadFile(at.OwnPath()); string(kept) != edited {
		t.Errorf("the edited file now holds %q, %v", kept, err)
	}

	write(before)
	if err := at.RemoveOriginal(copyPath); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(at.OwnPath()); !os.IsNotExist(err) {
		t.Errorf("the file that was not edited is still there: %v", err)
	}
}
