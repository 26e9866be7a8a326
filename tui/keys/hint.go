package keys

import "github.com/cairn/cairn/engine/report/styled"

// Hint shows a key and what it does, as in "p preview". Without a key it is empty.
func Hint(key, label string) styled.Line {
	if key == "" {
		return nil
	}
	return styled.Join(styled.Text(styled.Accent, key).With(styled.Bold), styled.Text(styled.Muted, " "+label))
}

// Hint shows the key of an action and what it does. It is empty if the action has no key.
func (m *Map) Hint(action Action, label string) styled.Line { return Hint(m.Key(action), label) }
