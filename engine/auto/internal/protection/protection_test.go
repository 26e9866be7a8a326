package protection

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cairn/cairn/engine/auto/internal/stackfile"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

// settingOf reads the setting of the stack shop/prod from the texts of its files. An empty text stands for no file.
func settingOf(t *testing.T, own, override string) Setting {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	p, err := project.Inline(t.TempDir(), "shop")
	check(err)
	at := stackfile.Location{Project: p, Stack: state.Ref{Project: "shop", Name: "prod"}}
	if own != "" {
		check(os.WriteFile(at.OwnPath(), []byte(own), 0o600))
	}
	if override != "" {
		at.Override = filepath.Join(p.Dir(), "other.yaml")
		check(os.WriteFile(at.Override, []byte(override), 0o600))
	}
	file, err := at.Load()
	check(err)
	setting, err := Read(at, file)
	check(err)
	return setting
}

func TestWhatProtectsAStack(t *testing.T) {
	const on, off, silent = "protected: true", "protected: false", "config: {}"
	for name, c := range map[string]struct {
		own, override string
		remembered    bool
		// protects is for this change, and remembers for the next.
		protects, remembers bool
	}{
		"nothing does":                        {own: silent},
		"its own file":                        {own: on, protects: true, remembers: true},
		"the backend, if the file is lost":    {remembered: true, protects: true, remembers: true},
		"the backend, if the file is silent":  {own: silent, remembered: true, protects: true, remembers: true},
		"its own file lifts it":               {own: off, remembered: true},
		"another file, for one run":           {own: off, override: on, protects: true},
		"another file does not undo its own":  {own: on, override: off, protects: true, remembers: true},
		"another file does not undo a memory": {override: off, remembered: true, protects: true, remembers: true},
	} {
		t.Run(name, func(t *testing.T) {
			setting := settingOf(t, c.own, c.override)
			backend := state.Settings{Protected: c.remembered}
			if got := setting.ToRemember(backend); got != c.remembers {
				t.Errorf("the backend is to remember %v", got)
			}
			for _, wrong := range []string{"", "dev", "other/prod"} {
				if err := setting.Check(backend, wrong); (err != nil) != c.protects {
					t.Errorf("confirming %q gave %v", wrong, err)
				}
			}
			for _, right := range []string{"prod", "shop/prod"} {
				if err := setting.Check(backend, right); err != nil {
					t.Errorf("confirming %q gave %v", right, err)
				}
			}
		})
	}
}
