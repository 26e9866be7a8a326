package environment

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// source is a definition's text as a tree that keeps its comments.
type source struct {
	document yaml.Node
	root     *yaml.Node
}

func parseSource(name, text string) (*source, string, error) {
	root, text, err := project.ParseYAML(name, []byte(text))
	if err != nil {
		return nil, "", err
	}
	s := &source{root: root}
	err = yaml.Unmarshal([]byte(text), &s.document)
	if err == nil && len(s.document.Content) == 1 && s.document.Content[0].Kind == yaml.MappingNode {
		s.root = s.document.Content[0]
	} else {
		s.document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{root}}
	}
	return s, text, nil
}

// eachSecret calls visit with the argument of every fn::secret.
func eachSecret(n *yaml.Node, visit func(argument *yaml.Node) error) error {
	for i, child := range n.Content {
		var err error
		if n.Kind == yaml.MappingNode && i%2 == 1 && strings.EqualFold(n.Content[i-1].Value, secretKey) {
			err = visit(child)
		} else {
			err = eachSecret(child, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ciphertextOf returns what a sealed argument of fn::secret holds, or "".
func ciphertextOf(argument *yaml.Node) string {
	if argument.Kind != yaml.MappingNode || len(argument.Content) != 2 || argument.Content[0].Value != ciphertextKey {
		return ""
	}
	return argument.Content[1].Value
}

// replace gives a node another value, and leaves it its place and comments.
func replace(n *yaml.Node, v resource.Value) {
	with := project.Node(v)
	with.Line, with.Column = n.Line, n.Column
	with.Anchor = n.Anchor
	with.HeadComment, with.FootComment = n.HeadComment, n.FootComment
	if len(with.Content) == 0 {
		with.LineComment = n.LineComment
	} else {
		with.Content[len(with.Content)-1].LineComment = n.LineComment
	}
	*n = *with
}
