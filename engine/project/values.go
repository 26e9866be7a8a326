package project

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/resource"
)

// secureKey is the only key of a map that stands for a sealed value.
const secureKey = "secure"

var (
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)
	// YAML 1.1 readers take these for booleans and base-60 numbers.
	oldBoolean = regexp.MustCompile(`^(y|Y|yes|Yes|YES|on|On|ON|n|N|no|No|NO|off|Off|OFF)$`)
	oldNumber  = regexp.MustCompile(`^[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?$`)
)

// configValue reads the value of one config key. A scalar is always the text that was typed.
func configValue(n *yaml.Node) resource.Value {
	if n.Kind == yaml.ScalarNode {
		return resource.String(n.Value)
	}
	return Literal(n)
}

// Literal reads a value as JSON would have it. A scalar that JSON cannot spell, such as 0123, stays text.
func Literal(n *yaml.Node) resource.Value { return literal(n, true) }

// PlainLiteral is Literal for YAML that is no stack file, where `secure` is a key like any other.
func PlainLiteral(n *yaml.Node) resource.Value { return literal(n, false) }

func literal(n *yaml.Node, sealed bool) resource.Value {
	switch n = FollowAlias(n); {
	case n.Kind == yaml.SequenceNode:
		items := make([]resource.Value, len(n.Content))
		for i, item := range n.Content {
			items[i] = literal(item, sealed)
		}
		return resource.List(items...)
	case sealed && isSecure(n):
		return resource.Sealed(n.Content[1].Value)
	case n.Kind == yaml.MappingNode:
		fields := map[string]resource.Value{}
		for key, value := range Entries(n) {
			fields[key.Value] = literal(value, sealed)
		}
		return resource.Map(fields)
	case n.Tag == "!!null":
		return resource.Null()
	case n.Tag == "!!bool":
		return resource.Bool(strings.EqualFold(n.Value, "true"))
	case (n.Tag == "!!int" || n.Tag == "!!float") && jsonNumber.MatchString(n.Value):
		return resource.Number(n.Value)
	default:
		return resource.String(n.Value)
	}
}

func isSecure(n *yaml.Node) bool {
	hasOneKey := n.Kind == yaml.MappingNode && len(n.Content) == 2
	return hasOneKey && n.Content[0].Value == secureKey && n.Content[1].Tag == "!!str"
}

// Node is the inverse of Literal. v must hold no open secret.
func Node(v resource.Value) *yaml.Node {
	switch v.Kind() {
	case resource.KindSealed:
		return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(secureKey), textNode(v.Ciphertext())}}
	case resource.KindList:
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v.Items() {
			n.Content = append(n.Content, Node(item))
		}
		return n
	case resource.KindMap:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for key, value := range v.Fields() {
			n.Content = append(n.Content, textNode(key), Node(value))
		}
		return n
	case resource.KindBool:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: v.Text()}
	case resource.KindNumber:
		n := &yaml.Node{Kind: yaml.ScalarNode, Value: v.Text()}
		n.Tag = n.ShortTag()
		return n
	case resource.KindString:
		return textNode(v.Text())
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
	}
}

// textNode spells text so that every YAML reader gets it back, wherever it is indented.
func textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	unprintable := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
	padded := strings.TrimSpace(text) != strings.TrimSuffix(text, "\n")
	readAsOtherType := text == "<<" || oldBoolean.MatchString(text) || oldNumber.MatchString(text)
	if unprintable || padded || text == "\n" || readAsOtherType {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// misread calls warn for each unquoted value in n that Pulumi's YAML reader would read differently, such as 0123.
func misread(n *yaml.Node, warn func(at *yaml.Node, other string)) {
	for i, child := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			misread(child, warn)
		}
	}
	if n.Kind != yaml.ScalarNode || n.Style != 0 {
		return
	}
	var read any
	if n.Decode(&read) != nil || read == nil {
		return
	}
	other := fmt.Sprint(read)
	if number, ok := read.(float64); ok {
		other = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if other != n.Value {
		warn(n, other)
	}
}

// Infer reads text that is set inside a list or map as Pulumi does: true, false and whole numbers are not strings.
func Infer(text string) resource.Value {
	if text == "true" || text == "false" {
		return resource.Bool(text == "true")
	}
	if n, err := strconv.ParseInt(text, 10, 54); err == nil && strconv.FormatInt(n, 10) == text {
		return resource.Int(n)
	}
	return resource.String(text)
}
