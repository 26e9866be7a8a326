package progress

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/resource"
)

// yamlDocument is YAML as a tree, and what a tree leaves out: comments, anchors and tags. Texts that differ in those
// are compared by line, so that no part of a change is hidden.
type yamlDocument struct {
	tree        resource.Value
	annotations []string
}

// parseYAML reads text that is one YAML mapping of several lines.
func parseYAML(text string) (yamlDocument, bool) {
	var d yamlDocument
	var root, next yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if !strings.Contains(strings.TrimSpace(text), "\n") || decoder.Decode(&root) != nil ||
		len(root.Content) != 1 || root.Content[0].Kind != yaml.MappingNode ||
		!errors.Is(decoder.Decode(&next), io.EOF) {
		return d, false
	}
	d.tree = d.convert(&root)
	return d, true
}

func (d *yamlDocument) convert(n *yaml.Node) resource.Value {
	annotation := n.HeadComment + n.LineComment + n.FootComment + n.Anchor
	if n.Style&yaml.TaggedStyle != 0 {
		annotation += n.Tag
	}
	if annotation != "" {
		d.annotations = append(d.annotations, annotation)
	}
	items := make([]resource.Value, len(n.Content))
	for i, child := range n.Content {
		items[i] = d.convert(child)
	}
	switch {
	case n.Kind == yaml.DocumentNode:
		return items[0]
	case n.Kind == yaml.SequenceNode:
		return resource.List(items...)
	case n.Kind == yaml.MappingNode:
		fields := map[string]resource.Value{}
		for i := 0; i+1 < len(items); i += 2 {
			key := n.Content[i].Value
			if earlier, twice := fields[key]; twice {
				d.annotations = append(d.annotations, earlier.String())
			}
			fields[key] = items[i+1]
		}
		return resource.Map(fields)
	case n.Kind == yaml.AliasNode:
		return resource.String("*" + n.Value)
	case n.Tag == "!!bool":
		return resource.Bool(strings.EqualFold(n.Value, "true"))
	case (n.Tag == "!!int" || n.Tag == "!!float") && json.Valid([]byte(n.Value)):
		return resource.Number(n.Value)
	default:
		return resource.String(n.Value)
	}
}
