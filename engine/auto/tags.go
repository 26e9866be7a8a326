package auto

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// Tags returns a stack's tags, which are its config's `pulumi:tags`. It needs no key, and a secret is masked.
func Tags(ctx context.Context, s *Stack) (map[string]string, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return tagsOf(open.sealedConfig())
}

func tagsOf(config map[string]resource.Value) (map[string]string, error) {
	listed := config[project.TagsKey]
	if parsed, isJSON := listed.Document(); isJSON && !listed.IsSecret() {
		listed = parsed
	}
	tags := map[string]string{}
	if listed.IsNull() {
		return tags, nil
	}
	if listed.Kind() != resource.KindMap || listed.IsSecret() {
		return tags, fmt.Errorf("%s must map each tag's name to its value, as `cairn config set --path %[1]s.NAME VALUE` does", project.TagsKey)
	}
	for name, v := range listed.Fields() {
		tags[name] = v.Text()
		if v.HasSecret() {
			tags[name] = resource.SecretText
		}
	}
	return tags, nil
}
