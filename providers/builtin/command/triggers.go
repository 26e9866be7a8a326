package command

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/providers/asset"
	"github.com/cairn/cairn/state/resource"
)

const (
	triggersKey = "triggers"
	hashKey     = "hash"
	// missingFileHash stands for the hash of a file that is not there yet, so that the command runs again once it is.
	missingFileHash = "unread"
)

// triggers works out a command's triggers for one plan. An asset or an archive among them stands for its content.
type triggers struct {
	ctx context.Context
	dir string
	// warnings and err collect the problems that come up while hashing.
	warnings []string
	err      error
}

func holdsContent(v resource.Value) bool { return v.IsAsset() || v.IsArchive() }

// withHashes returns v with a hash in each asset and archive, at any depth. before is what was recorded in its place.
func (t *triggers) withHashes(v, before resource.Value) resource.Value {
	if !holdsContent(v) {
		return v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
			old, _ := before.Get(resource.Path{step})
			return t.withHashes(child, old)
		})
	}
	// One that comes with a hash is another command's output, and stands for what that command made.
	if v.HasUnknown() || !v.Field(hashKey).IsNull() {
		return v
	}
	hashed, err := asset.WithHash(t.ctx, t.dir, v)
	recorded := before.Field(hashKey).Text()
	samePlace := v.Equal(before.Without(hashKey))
	switch {
	case err != nil && samePlace && recorded != "" && recorded != missingFileHash:
		// Keep the recorded hash. The file may be a build's output that this checkout has yet to make.
		t.err = fmt.Errorf("triggers: %w", err)
	case err != nil:
		warning := fmt.Sprintf("triggers: %v; the command will run again once that can be read", err)
		t.warnings = append(t.warnings, warning)
		return v.With(hashKey, resource.String(missingFileHash))
	case samePlace && recorded == "" && v.Field("text").IsNull():
		t.warnings = append(t.warnings, "the content of a file in triggers was not recorded when the command last ran, "+
			"and is watched from this deploy on. If it has changed since, run the command again with --replace")
	}
	return hashed
}

// same compares triggers that have their hashes with those that were recorded.
func (t *triggers) same(now, before resource.Value) bool {
	if holdsContent(now) && holdsContent(before) {
		return t.sameContent(now, before)
	}
	if now.Len() == 0 || now.Kind() != before.Kind() || now.Len() != before.Len() {
		return now.Equal(before)
	}
	for i, item := range now.Items() {
		if !t.same(item, before.Index(i)) {
			return false
		}
	}
	for key, field := range now.Fields() {
		if old, ok := before.Lookup(key); !ok || !t.same(field, old) {
			return false
		}
	}
	return true
}

func (t *triggers) sameContent(now, before resource.Value) bool {
	switch recorded := before.Field(hashKey).Text(); {
	case recorded == "" || recorded == missingFileHash && now.Field(hashKey).Text() == missingFileHash:
		// Earlier releases recorded no hash.
		return now.Without(hashKey).Equal(before.Without(hashKey))
	case recorded == now.Field(hashKey).Text():
		return true
	default:
		// Imported state has Pulumi's hashes, which differ for archives.
		return now.IsArchive() && !now.HasUnknown() && asset.MatchesPulumiHash(t.ctx, t.dir, now, recorded)
	}
}
