package command

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gobwas/glob"

	"github.com/cairn/cairn/providers/asset"
	"github.com/cairn/cairn/state/resource"
)

// rule is one of assetPaths or archivePaths. The last rule that matches a file decides.
type rule struct {
	glob    glob.Glob
	exclude bool
}

func compile(patterns resource.Value) ([]rule, error) {
	var rules []rule
	for _, pattern := range patterns.Items() {
		text, exclude := strings.CutPrefix(pattern.Text(), "!")
		compiled, err := glob.Compile(text, '/')
		if err != nil {
			return nil, fmt.Errorf("the path pattern %v: %w", pattern, err)
		}
		rules = append(rules, rule{compiled, exclude})
	}
	return rules, nil
}

// collect adds the files that a command made to its results.
func (p *provider) collect(ctx context.Context, inputs, results resource.Value) (resource.Value, error) {
	if patterns := inputs.Field("assetPaths"); !patterns.IsNull() {
		assets, err := p.matching(ctx, inputs, patterns)
		if err != nil {
			return results, err
		}
		results = results.With("assets", assets)
	}
	if patterns := inputs.Field("archivePaths"); !patterns.IsNull() {
		assets, err := p.matching(ctx, inputs, patterns)
		if err != nil {
			return results, err
		}
		unhashed := resource.From(map[string]any{resource.SignatureKey: resource.ArchiveSignature, "assets": assets})
		archive, err := asset.WithHash(ctx, p.dir, unhashed)
		return results.With("archive", archive), err
	}
	return results, nil
}

// matching returns a map of assets. Their paths start from the project's folder, so state holds no machine's own.
func (p *provider) matching(ctx context.Context, inputs, patterns resource.Value) (resource.Value, error) {
	rules, err := compile(patterns)
	if err != nil {
		return resource.Null(), err
	}
	assets := map[string]resource.Value{}
	err = fs.WalkDir(os.DirFS(p.workingDir(inputs)), ".", func(name string, entry fs.DirEntry, err error) error {
		included := false
		for _, r := range rules {
			if r.glob.Match(name) {
				included = !r.exclude
			}
		}
		if err == nil && included && !entry.IsDir() {
			file := path.Join(filepath.ToSlash(inputs.Field("dir").Text()), name)
			unhashed := resource.From(map[string]string{resource.SignatureKey: resource.AssetSignature, "path": file})
			assets[name], err = asset.WithHash(ctx, p.dir, unhashed)
		}
		return err
	})
	return resource.Map(assets), err
}
