package userfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The limits of a YAML file. Values and text are counted with aliases expanded.
const (
	MaxYAMLSize = 8 << 20
	maxValues   = 1 << 20
	maxText     = 64 << 20
	maxDepth    = 100
)

// YAML is a file whose top level is a map. Its tree has no repeated key and is within the limits, so that other
// code may walk it freely.
type YAML struct {
	Root *yaml.Node
	// Text is in UTF-8 with "\n" line ends, whatever the file has.
	Text string
	// CRLF says that the file has Windows' line ends.
	CRLF bool
}

// DecodeYAML reads a file into v as the YAML library would. A fault in the file is an *Error.
func DecodeYAML(path string, v any) error {
	data, err := Read(path, MaxYAMLSize)
	if err != nil {
		return err
	}
	file, err := ParseYAML(path, data)
	if err != nil {
		return err
	}
	return Locate(path, file.Root.Decode(v))
}

// ParseYAML parses the content of a file. One that is empty holds an empty map. A fault is an *Error.
func ParseYAML(path string, data []byte) (*YAML, error) {
	if len(data) > MaxYAMLSize {
		return nil, tooLarge(path, MaxYAMLSize)
	}
	c := &checker{path: path}
	data, err := Text(path, data)
	if err != nil {
		return nil, err
	}
	file := &YAML{
		Root: &yaml.Node{Kind: yaml.MappingNode},
		Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)),
		CRLF: bytes.Contains(data, []byte("\r\n")),
	}
	for decoder := yaml.NewDecoder(strings.NewReader(file.Text)); ; {
		var top yaml.Node
		switch err := decoder.Decode(&top); {
		case errors.Is(err, io.EOF):
			return file, c.check(file.Root, 0)
		case err != nil:
			return nil, syntaxError(path, file.Text, err)
		case top.Content[0].Kind == yaml.ScalarNode && top.Content[0].Tag == "!!null":
		case file.Root.Line != 0:
			return nil, c.errorf(&top, "a second YAML document starts here; remove the --- line")
		case top.Content[0].Kind != yaml.MappingNode:
			return nil, c.errorf(top.Content[0], "expected lines of the form `key: value`")
		default:
			file.Root = top.Content[0]
		}
	}
}

type checker struct {
	path         string
	values, text int
}

func (c *checker) errorf(at *yaml.Node, format string, args ...any) error {
	return &Error{Path: c.path, Line: at.Line, Message: fmt.Sprintf(format, args...)}
}

func (c *checker) check(at *yaml.Node, depth int) error {
	n := at
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	const expanded = ", counting each alias as a copy"
	c.values, c.text = c.values+1, c.text+len(n.Value)
	switch {
	case depth > maxDepth:
		return c.errorf(at, "values are nested past the limit of %d deep"+expanded, maxDepth)
	case c.values > maxValues:
		return c.errorf(at, "the file is past the limit of %d values"+expanded, maxValues)
	case c.text > maxText:
		return c.errorf(at, "the file is past the limit of %d MiB of text"+expanded, maxText>>20)
	}
	seen := map[string]int{}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			if child.Kind != yaml.ScalarNode {
				return c.errorf(child, "a key must be text; quote a value that starts with { or [")
			}
			if line, repeated := seen[child.Value]; repeated {
				return c.errorf(child, "%q is already set on line %d; remove one of the two", child.Value, line)
			}
			seen[child.Value] = child.Line
		}
		if err := c.check(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

var yamlMessage = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?(.*)`)

// Locate turns the YAML library's error, if there is one, into an *Error.
func Locate(path string, err error) error {
	if err == nil {
		return nil
	}
	return locate(path, err)
}

func locate(path string, err error) *Error {
	e := &Error{Path: path, Message: err.Error()}
	if m := yamlMessage.FindStringSubmatch(e.Message); m != nil {
		e.Line, _ = strconv.Atoi(m[1])
		e.Message = m[2]
	}
	if m := wrongType.FindStringSubmatch(e.Message); m != nil {
		found := map[string]string{"map": "a map", "seq": "a list"}[m[1]]
		e.Message = fmt.Sprintf("expected %s, not %s", describeType(m[3]), cmp.Or(found, strconv.Quote(m[2])))
	}
	return e
}

var wrongType = regexp.MustCompile("^cannot unmarshal !!(\\w+)(?: `(.*)`)? into (.+)$")

// describeType says in YAML's words what a Go type takes.
func describeType(name string) string {
	switch {
	case name == "string":
		return "text"
	case name == "bool":
		return "true or false"
	case name == "float64":
		return "a number without quotes or units"
	case strings.HasPrefix(name, "int"):
		return "a whole number without quotes or units"
	case name == "time.Time":
		return "a date as YYYY-MM-DD"
	case strings.HasPrefix(name, "[]"):
		return "a list, as in [a, b]"
	case strings.HasPrefix(name, "map[") || strings.HasPrefix(name, "struct"):
		return "a map"
	}
	return "another kind of value"
}

// syntaxError names the likely cause where the library names only its effect.
func syntaxError(path, text string, err error) error {
	e := locate(path, err)
	before, _, padded := strings.Cut(text, ":\u00a0")
	merged, _, conflict := strings.Cut("\n"+text, "\n<<<<<<< ")
	switch {
	case conflict:
		e.Line, e.Message = strings.Count(merged, "\n")+1, "a merge conflict starts here; resolve it"
	case padded:
		e.Line, e.Message = strings.Count(before, "\n")+1, "a no-break space follows the colon; "+
			"type an ordinary space there"
	case strings.HasPrefix(text, "```"):
		e.Line, e.Message = 1, "the file starts with a Markdown fence; remove the ``` lines"
	case strings.Contains(e.Message, "UTF-8"), strings.Contains(e.Message, "control characters"):
		e.Message += "; save the file as UTF-8"
	case strings.Contains(e.Message, "cannot start any token"):
		e.Message += "; indent with spaces, not tabs, and quote a value that starts with @, % or `"
	}
	return e
}
