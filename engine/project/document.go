// Package project reads project and stack files, and edits stack files one key at a time. Both go through a YAML
// node tree, so that keys keep their case and values the text that was typed.
package project

import (
	"bytes"
	"fmt"
	"iter"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/spelling"
	"github.com/cairn/cairn/state/userfile"
)

const byteOrderMark = "\uFEFF"

// FileError is a fault in a project or stack file. Line is 0 if the fault has no one place.
type FileError = userfile.Error

// document is a YAML file whose top level is a map. Its text has "\n" line ends, whatever the file has.
type document struct {
	path      string
	text      string
	root      *yaml.Node
	bom, crlf bool
	// plain says that `secure` is a key like any other, and does not mark a sealed value.
	plain bool
}

func readDocument(path string) (*document, error) {
	data, err := userfile.Read(path, userfile.MaxYAMLSize)
	if err != nil {
		return nil, err
	}
	return parseDocument(path, data)
}

func parseDocument(path string, data []byte) (*document, error) {
	file, err := userfile.ParseYAML(path, data)
	if err != nil {
		return nil, err
	}
	hasBOM := bytes.HasPrefix(data, []byte(byteOrderMark))
	return &document{path: path, text: file.Text, root: file.Root, bom: hasBOM, crlf: file.CRLF}, nil
}

// ParseYAML reads any of the user's YAML files by the rules and limits of a project file, and returns its top-level
// map and its text as UTF-8 with "\n" line ends. A fault is a *FileError that names path.
func ParseYAML(path string, data []byte) (root *yaml.Node, text string, err error) {
	d, err := parseDocument(path, data)
	if err != nil {
		return nil, "", err
	}
	return d.root, d.text, nil
}

func (d *document) errorf(at *yaml.Node, format string, args ...any) error {
	e := &FileError{Path: d.path, Message: fmt.Sprintf(format, args...)}
	if at != nil {
		e.Line = at.Line
	}
	return e
}

func (d *document) located(err error) error { return userfile.Locate(d.path, err) }

// Decode reads a top-level key into v as the YAML library would, and leaves v alone if the key is absent.
func (d *document) Decode(key string, v any) error {
	if n := Field(d.root, key); n != nil {
		if err := n.Decode(v); err != nil {
			return d.located(err)
		}
	}
	return nil
}

// refuseMisspelt fails on a key of n that is nearly a known one. Ignoring it would silently drop a setting, such
// as a stack's protection; a key that is nothing like a known one may be another tool's, and gets a warning.
func (d *document) refuseMisspelt(n *yaml.Node, known ...string) error {
	for key := range Entries(n) {
		near := ""
		for _, name := range known {
			if name == key.Value {
				near = ""
				break
			}
			if isTypo(key.Value, name) {
				near = name
			}
		}
		if near != "" {
			return d.errorf(key, "unknown key %q; %s", key.Value, spelling.DidYouMean(strconv.Quote(near)))
		}
	}
	return nil
}

// mapping returns the map under a top-level key, or nil if the key is absent or has no value.
func (d *document) mapping(key string) (*yaml.Node, error) {
	switch n := Field(d.root, key); {
	case n == nil || isBlank(n):
		return nil, nil
	case n.Kind != yaml.MappingNode:
		return nil, d.errorf(n, "%s must be a map, with an indented `key: value` on each line", key)
	default:
		return n, nil
	}
}

func isBlank(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// FollowAlias returns the node that an alias names. Any other node stands for itself.
func FollowAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// Entries yields a map's own keys and values, then those that `<<` merges in and it does not override.
func Entries(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		seen := map[string]bool{}
		for queue := []*yaml.Node{n}; len(queue) > 0; queue = queue[1:] {
			if queue[0] == nil || FollowAlias(queue[0]).Kind != yaml.MappingNode {
				continue
			}
			content := FollowAlias(queue[0]).Content
			for i := 0; i < len(content); i += 2 {
				key, value := content[i], FollowAlias(content[i+1])
				switch {
				case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
					queue = append(queue, value.Content...)
				case key.Tag == "!!merge":
					queue = append(queue, value)
				case !seen[key.Value]:
					seen[key.Value] = true
					if !yield(key, value) {
						return
					}
				}
			}
		}
	}
}

// Field returns one value of a map, or nil.
func Field(n *yaml.Node, name string) *yaml.Node {
	for key, value := range Entries(n) {
		if key.Value == name {
			return value
		}
	}
	return nil
}
