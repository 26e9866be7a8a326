package bridge

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/providers/asset"
	"github.com/cairn/cairn/state/resource"
)

// upload is an asset that the provider will read from a file. The file exists only during the apply, since the
// content may be secret.
type upload struct {
	path  string
	asset resource.Value
}

// stageAssets hashes the assets among the draft's inputs, and returns the inputs with what the provider takes in
// place of each. An asset whose content is as it was changes nothing, wherever it was staged before.
func (p *planner) stageAssets(
	ctx context.Context, d *draft, urn resource.URN, prior *resource.Object,
) (resource.Value, error) {
	staged := d.inputs
	for _, m := range d.class.assets {
		name := m.field.Name
		given := d.inputs.Field(name)
		switch {
		case !given.IsAsset() && !given.IsArchive():
			continue
		case given.HasUnknown():
			staged = staged.With(name, resource.Unknown())
			continue
		case m.field.Asset.Archive && given.IsAsset():
			return staged, fmt.Errorf("%s takes an archive, not an asset: use a FileArchive or an AssetArchive", name)
		}
		hashed, err := asset.WithHash(ctx, p.dir, given)
		if err != nil {
			return staged, fmt.Errorf("%s: %w", name, err)
		}
		d.inputs = d.inputs.With(name, hashed)
		if staged, err = p.stageAsset(ctx, d, m, urn, staged, prior); err != nil {
			return staged, fmt.Errorf("%s: %w", name, err)
		}
	}
	return staged, nil
}

func (p *planner) stageAsset(
	ctx context.Context, d *draft, m *member, urn resource.URN, staged resource.Value, prior *resource.Object,
) (resource.Value, error) {
	hashed := d.inputs.Field(m.field.Name)
	hash := hashed.Field("hash").Text()
	if m.field.Asset.Inline {
		var content bytes.Buffer
		err := asset.Write(ctx, &content, p.dir, hashed)
		return staged.With(m.field.Name, resource.String(content.String())), err
	}
	// Each resource has a file of its own. The name ends in the hash, so the provider's state says what it last read.
	ending := "-" + hash
	if hashed.IsArchive() {
		ending += ".zip"
	}
	owner := sha256.Sum256([]byte(string(urn) + m.field.Name))
	path := filepath.Join(p.assetDir, fmt.Sprintf("%x%s", owner[:8], ending))
	d.uploads = append(d.uploads, upload{path, hashed})
	staged = staged.With(m.field.Name, resource.String(path))
	same := prior != nil && strings.HasSuffix(d.prior.Attributes.Field(m.attribute.Name).Text(), ending)
	if !same && prior != nil && prior.Native.IsNull() {
		pulumisHash := prior.Inputs.Field(m.field.Name).Field("hash").Text()
		same = asset.MatchesPulumiHash(ctx, p.dir, hashed, pulumisHash)
	}
	if same {
		d.prior.Attributes = d.prior.Attributes.With(m.attribute.Name, resource.String(path))
	}

	sum := forAttribute(d.class.shape.members().inputs, m.field.Asset.Hash)
	switch {
	case sum == nil || !staged.Field(sum.field.Name).IsNull():
		return staged, nil
	case same:
		return staged.With(sum.field.Name, d.prior.Attributes.Field(sum.attribute.Name)), nil
	}
	h := sha256.New()
	err := asset.Write(ctx, h, p.dir, hashed)
	return staged.With(sum.field.Name, resource.String(base64.StdEncoding.EncodeToString(h.Sum(nil)))), err
}

func (u upload) write(ctx context.Context, dir string) error {
	if err := os.MkdirAll(filepath.Dir(u.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(u.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := asset.Write(ctx, file, dir, u.asset); err != nil {
		return err
	}
	return file.Close()
}
