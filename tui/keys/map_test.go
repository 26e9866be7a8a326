package keys

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func loadText(t *testing.T, text string) (*Map, error) {
	path := filepath.Join(t.TempDir(), "keys.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestTheDefaultsAreAValidMap(t *testing.T) {
	m := Default()
	for _, b := range m.bindings {
		if err := m.conflict(entry{action: b.Action}); err != nil {
			t.Error(err)
		}
		if !slices.ContainsFunc(Sections(), func(s Section) bool { return s.Name == b.Action.Section() }) {
			t.Errorf("%s is in no section", b.Action)
		}
		for _, key := range b.Keys {
			if spelt, ok := canonical(key); !ok || spelt != key {
				t.Errorf("%s has the key %q, which no key press spells", b.Action, key)
			}
		}
	}
}

func TestRemapping(t *testing.T) {
	m, err := loadText(t, "\ufeffReview:\r\n  apply: s\r\n  step: [a, Ctrl + S, Alt+X]\r\n  why: []\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if m.Key(Apply) != "s" || !slices.Equal(m.Binding(Step).Keys, []string{"a", "ctrl+s", "alt+X"}) ||
		m.Key(Why) != "" || m.Key(Quit) != "q" {
		t.Errorf("got %v", m.In("review"))
	}
}

func TestABrokenMapNamesItsLineAndGivesTheDefault(t *testing.T) {
	for text, want := range map[string]string{
		"review:\n  apply: A\n  aply: b\n": `keys.yaml:3: "review.aply" is not an action`,
		"review:\n  apply: hyper+a\n":      `keys.yaml:2: "hyper+a" is not a key`,
		"review:\n  apply:\n":              `keys.yaml:2: "" is not a key`,
		"review:\n  apply: j\n":            `keys.yaml:2: "j" is bound to both review.apply and global.down`,
		"global:\n  quit: ctrl+c\n":        "keys.yaml:2: ctrl+c always interrupts",
		"review:\n  apply: [a\n":           "keys.yaml:1:",
	} {
		if m, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) || m.Key(Apply) != "a" {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestTheReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/keys.md")
	if err != nil || strings.ReplaceAll(string(page), "\r\n", "\n") != Default().Reference() {
		t.Errorf("docs/keys.md is out of date (%v): run go generate ./tui/keys", err)
	}
}
