package project

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/resource"
)

// EditYAML returns text with value at path, or without what is there if value is nil. It edits as a stack file is
// edited: only the lines of that entry change, and an edit that would change another value too is refused. The name
// is for errors.
func EditYAML(name, text string, path resource.Path, value *yaml.Node) (string, error) {
	d, err := parseDocument(name, []byte(text))
	if err != nil {
		return "", err
	}
	d.plain = true
	if err := d.rewrite(path, value); err != nil {
		return "", err
	}
	return d.text, nil
}

// rewrite puts value at path, or removes what is there if value is nil. Encoding the whole tree would lose blank
// lines and indentation, so only the lines of the innermost entry around path are written afresh. The result is
// read back, and refused unless that one value is all that changed.
func (d *document) rewrite(path resource.Path, value *yaml.Node) error {
	read := Literal
	if d.plain {
		read = PlainLiteral
	}
	want := read(d.root).Remove(path)
	if value != nil {
		var ok bool
		if want, ok = read(d.root).Put(path, read(value)); !ok {
			return d.errorf(nil, "cannot set %s: it leads through a value of another kind, or past the end of a list",
				withoutSection(path))
		}
	}
	scratch, err := parseDocument(d.path, []byte(d.text))
	if err != nil {
		return err
	}
	text, err := scratch.splice(path, value)
	if err != nil {
		return err
	}
	next, err := parseDocument(d.path, []byte(text))
	if err != nil || !read(next.root).Equal(want) {
		return d.errorf(nil, "cannot change %s alone, as it shares a YAML anchor with another value; "+
			"edit the YAML by hand", path[len(path)-1:])
	}
	d.text, d.root = next.text, next.root
	return nil
}

// withoutSection returns a path as its user typed it: with no leading `config` or `values`, and `imports[0]` whole.
func withoutSection(path resource.Path) resource.Path {
	if len(path) > 1 {
		if _, isKey := path[1].Key(); isKey {
			return path[1:]
		}
	}
	return path
}

// splice returns the text with the edit made. It changes the document's tree, which must not be used afterwards.
func (d *document) splice(path resource.Path, value *yaml.Node) (string, error) {
	if d.root.Style == yaml.FlowStyle {
		return render(edited(d.root, path, value), 0)
	}
	lines := strings.SplitAfter(d.text, "\n")
	if lines[len(lines)-1] != "" {
		lines[len(lines)-1] += "\n"
	}

	parent, limit := d.root, len(lines)
	at := keyIndex(parent, path[0])
	for ; at >= 0; at = keyIndex(parent, path[0]) {
		if at+2 < len(parent.Content) {
			limit = parent.Content[at+2].Line - 1
		}
		child := parent.Content[at+1]
		// A block map cannot be empty, so its last entry goes by rewriting the entry around it.
		emptied := value == nil && len(path) == 2 && len(child.Content) == 2
		if len(path) == 1 || child.Kind != yaml.MappingNode || child.Style != 0 || emptied {
			break
		}
		parent, path = child, path[1:]
	}

	indent := 0
	if len(parent.Content) > 0 {
		indent = parent.Content[0].Column - 1
	}
	end := min(entryEnd(lines[:limit], indent)+keptBlankLines(lastValue(parent, at)), limit)
	start, entry := end, &yaml.Node{Kind: yaml.MappingNode}
	if len(parent.Content) == 0 {
		start, end = limit, limit
	}
	if at >= 0 {
		key := parent.Content[at]
		start, key.HeadComment, key.FootComment = key.Line-1, "", ""
		entry.Content = parent.Content[at : at+2]
	}
	fresh, err := render(edited(entry, path, value), indent)
	return strings.Join(slices.Replace(lines, start, max(start, end), fresh), ""), err
}

// entryEnd returns the number of lines less the blank lines, outer comments and document markers that end them.
func entryEnd(lines []string, indent int) int {
	end := len(lines)
	for ; end > 0; end-- {
		line := strings.TrimRight(lines[end-1], " \t\n")
		content := strings.TrimLeft(line, " ")
		outerComment := strings.HasPrefix(content, "#") && len(line)-len(content) <= indent
		if content != "" && !outerComment && line != "..." && line != "---" {
			break
		}
	}
	return end
}

// lastValue returns the innermost last value of the entry at an index of a mapping, or with -1 of its last entry.
func lastValue(mapping *yaml.Node, at int) *yaml.Node {
	n := mapping
	if at >= 0 {
		n = mapping.Content[at+1]
	}
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	return n
}

// keptBlankLines returns how many of the blank lines that follow a value are part of it, as they are after `|+`.
func keptBlankLines(n *yaml.Node) int {
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 {
		return 0
	}
	text := strings.TrimRight(n.Value, "\n")
	lineEnds := len(n.Value) - len(text)
	if text != "" && lineEnds > 0 {
		return lineEnds - 1 // the first ends the last line of text
	}
	return lineEnds
}

func keyIndex(mapping *yaml.Node, step resource.Step) int {
	name, isKey := step.Key()
	for i := 0; isKey && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// edited returns n, which may be nil and is changed in place, with value at path.
func edited(n *yaml.Node, path resource.Path, value *yaml.Node) *yaml.Node {
	if len(path) == 0 {
		if n != nil && value != nil && value.Kind == yaml.ScalarNode {
			value.LineComment = n.LineComment
		}
		return value
	}
	at, inList := path[0].Index()
	kind, width := yaml.SequenceNode, 1
	if !inList {
		kind, width = yaml.MappingNode, 2
	}
	if n == nil || n.Kind != kind || len(n.Content) == 0 {
		n = &yaml.Node{Kind: kind}
	}
	if !inList {
		at = keyIndex(n, path[0])
	}
	if at < 0 || at >= len(n.Content) {
		at = len(n.Content)
		if name, isKey := path[0].Key(); isKey {
			n.Content = append(n.Content, textNode(name))
		}
		n.Content = append(n.Content, nil)
	}
	last := at + width - 1
	n.Content[last] = edited(n.Content[last], path[1:], value)
	if n.Content[last] == nil {
		n.Content = slices.Delete(n.Content, at, last+1)
	}
	return n
}

// EncodeYAML writes a whole tree, with its comments and without its blank lines. It may change the style of a value.
func EncodeYAML(n *yaml.Node) (string, error) {
	unfold(n)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(n), encoder.Close())
	return out.String(), err
}

// unfold gives another style to each folded block (`>`), since the encoder adds line breaks to one with indented lines.
func unfold(n *yaml.Node) {
	if n.Style&yaml.FoldedStyle != 0 {
		n.Style = textNode(n.Value).Style
	}
	for _, child := range n.Content {
		unfold(child)
	}
}

func render(mapping *yaml.Node, indent int) (string, error) {
	if len(mapping.Content) == 0 {
		return "", nil
	}
	encoded, err := EncodeYAML(mapping)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for line := range strings.Lines(encoded) {
		if line != "\n" {
			out.WriteString(strings.Repeat(" ", indent))
		}
		out.WriteString(line)
	}
	return out.String(), nil
}

// save replaces the file atomically, keeping its line ends, byte order mark and mode, and any link to it.
func (d *document) save() error {
	text, path := d.text, d.path
	if d.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if d.bom {
		text = byteOrderMark + text
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}
