package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/userfile"
)

// Interrupt stops a deploy or quits. It is the one key that no map can take.
const Interrupt = "ctrl+c"

// Map gives each action its keys.
type Map struct {
	bindings []Binding
	at       map[Action]int
}

// Default returns the built-in map.
func Default() *Map {
	m := &Map{bindings: defaults(), at: map[Action]int{}}
	for i, b := range m.bindings {
		m.at[b.Action] = i
	}
	return m
}

// Name spells a key press as a map does.
func Name(key tea.KeyMsg) string {
	if name := key.String(); name != " " {
		return name
	}
	return "space"
}

// Binding returns an action's keys and description.
func (m *Map) Binding(a Action) Binding {
	if i, known := m.at[a]; known {
		return m.bindings[i]
	}
	return Binding{}
}

// Is reports whether a key is bound to an action.
func (m *Map) Is(key string, a Action) bool { return slices.Contains(m.Binding(a).Keys, key) }

// Key returns the key to show for an action, or "" if it has none.
func (m *Map) Key(a Action) string {
	if keys := m.Binding(a).Keys; len(keys) > 0 {
		return keys[0]
	}
	return ""
}

// In lists the bindings of a section.
func (m *Map) In(section string) []Binding {
	return slices.DeleteFunc(slices.Clone(m.bindings), func(b Binding) bool { return b.Action.Section() != section })
}

// Load reads a key map file over the defaults. A missing file is no error. Beside an error it returns the defaults.
func Load(path string) (*Map, error) {
	var sections map[string]map[string]yaml.Node
	if err := userfile.DecodeYAML(path, &sections); errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	} else if err != nil {
		return Default(), err
	}

	var entries []entry
	for section, actions := range sections {
		for name, node := range actions {
			entries = append(entries, entry{Action(strings.ToLower(section + "." + name)), node})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.node.Line - b.node.Line })
	m := Default()
	// Conflicts are sought once every action has its new keys, so that two can swap.
	for _, pass := range []func(entry) error{m.rebind, m.conflict} {
		for _, e := range entries {
			if err := pass(e); err != nil {
				return Default(), fmt.Errorf("%s:%d: %w", path, e.node.Line, err)
			}
		}
	}
	return m, nil
}

type entry struct {
	action Action
	node   yaml.Node
}

func (m *Map) rebind(e entry) error {
	i, known := m.at[e.action]
	if !known {
		return fmt.Errorf("%q is not an action: docs/keys.md lists them", e.action)
	}
	nodes := e.node.Content
	if e.node.Kind != yaml.SequenceNode {
		nodes = []*yaml.Node{&e.node}
	}
	m.bindings[i].Keys = nil
	for _, node := range nodes {
		key, ok := canonical(node.Value)
		switch {
		case key == Interrupt:
			return errors.New(Interrupt + " always interrupts, and cannot be bound")
		case !ok:
			return fmt.Errorf("%q is not a key: expected one character (in quotes if it is a sign), "+
				"a name such as space, f2 or ctrl+x, or [] for none", node.Value)
		}
		m.bindings[i].Keys = append(m.bindings[i].Keys, key)
	}
	return nil
}

func canonical(key string) (string, bool) {
	if key == " " {
		return "space", true
	}
	if r, size := utf8.DecodeRuneInString(key); size > 0 && size == len(key) {
		return key, unicode.IsPrint(r)
	}
	key = strings.ReplaceAll(key, " ", "")
	if lower := strings.ToLower(key); strings.HasPrefix(lower, "alt+") {
		rest, ok := canonical(key[len("alt+"):])
		return "alt+" + rest, ok
	}
	key = strings.ToLower(key)
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if t != tea.KeyRunes && key != "" && Name(tea.KeyMsg{Type: t}) == key {
			return key, true
		}
	}
	return key, false
}

func (m *Map) conflict(e entry) error {
	for _, key := range m.Binding(e.action).Keys {
		for _, other := range m.bindings {
			sameKey := other.Action != e.action && slices.Contains(other.Keys, key)
			if sameKey && activeTogether(e.action.Section(), other.Action.Section()) {
				return fmt.Errorf("%q is bound to both %s and %s: give one of them another key, or []",
					key, e.action, other.Action)
			}
		}
	}
	return nil
}

// activeTogether reports whether the keys of two sections can be pressed on one screen.
func activeTogether(a, b string) bool {
	return a == b || slices.ContainsFunc(Sections(), func(s Section) bool {
		return s.Name == a && slices.Contains(s.beside, b) || s.Name == b && slices.Contains(s.beside, a)
	})
}

// Reference returns the map as a Markdown page.
func (m *Map) Reference() string {
	var b strings.Builder
	b.WriteString("<!-- Generated from the key map by `go generate ./tui/keys`. Do not edit. -->\n# Keys\n\n")
	b.WriteString("These are the console's default keys. " +
		"To change one, give its section and action in [keys.yaml](console.md#key-maps).\n")
	b.WriteString("`" + Interrupt + "` is fixed: it stops a deploy after its running steps, " +
		"cuts those short if pressed again, and otherwise quits.\n")
	for _, section := range Sections() {
		fmt.Fprintf(&b, "\n## %s (`%s`)\n\n", section.Title, section.Name)
		b.WriteString("| Keys | Action | What it does |\n|---|---|---|\n")
		for _, binding := range m.In(section.Name) {
			name := strings.TrimPrefix(string(binding.Action), section.Name+".")
			fmt.Fprintf(&b, "| `%s` | `%s` | %s |\n", strings.Join(binding.Keys, "` `"), name, binding.Help)
		}
	}
	return b.String()
}
