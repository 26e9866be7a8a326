package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
)

// checksums is what a release says of its archives.
type checksums struct {
	// archives holds each archive's SHA-256, by platform.
	archives map[string]string
	// unsigned says that the registry lists no key for the publisher, so that only the registry vouches for them.
	unsigned bool
}

var sumLine = regexp.MustCompile(`(?m)^([0-9a-fA-F]{64}) [ *]?(\S+)\r?$`)

// checksumsOf reads a release's list of checksums. If the registry lists a key, the list must be signed with it.
func (in *Installer) checksumsOf(ctx context.Context, rel release, a address, version string) (checksums, error) {
	sums := checksums{archives: map[string]string{}, unsigned: len(rel.SigningKeys.Keys) == 0}
	// The signature covers the file's name, which keeps a registry from passing off one release as another.
	if named, target := a.parseArchiveName(rel.Filename); named != version || target != platform {
		return sums, fmt.Errorf("the registry offers %q as version %s for %s", rel.Filename, version, platform)
	}
	list, err := in.linked(ctx, rel, rel.Sums)
	if err != nil {
		return sums, err
	}
	if !sums.unsigned {
		if err := in.verify(ctx, rel, list); err != nil {
			return sums, err
		}
	}
	for _, match := range sumLine.FindAllStringSubmatch(string(list), -1) {
		if named, target := a.parseArchiveName(match[2]); named == version {
			sums.archives[target] = strings.ToLower(match[1])
		}
	}
	if listed := sums.archives[platform]; listed == "" || !strings.EqualFold(listed, rel.Sum) {
		return sums, fmt.Errorf("the registry's checksum of %s is not the one that its publisher lists", rel.Filename)
	}
	return sums, nil
}

// verify checks the signature on a release's list of checksums.
func (in *Installer) verify(ctx context.Context, rel release, list []byte) error {
	var keys openpgp.EntityList
	for _, key := range rel.SigningKeys.Keys {
		ring, err := openpgp.ReadArmoredKeyRing(strings.NewReader(key.Armor))
		if err != nil {
			return fmt.Errorf("reading its signing key: %w", err)
		}
		keys = append(keys, ring...)
	}
	signature, err := in.linked(ctx, rel, rel.Signature)
	if err != nil {
		return err
	}
	// A release outlives the key that signed it, so expiry is no fault, as in OpenTofu. Revocation is.
	_, err = openpgp.CheckDetachedSignature(keys, bytes.NewReader(list), bytes.NewReader(signature), nil)
	if err != nil && !errors.Is(err, pgperrors.ErrKeyExpired) && !errors.Is(err, pgperrors.ErrSignatureExpired) {
		return fmt.Errorf("the signature on its checksums is not its publisher's: %w", err)
	}
	return nil
}

// linked reads a document that a release refers to.
func (in *Installer) linked(ctx context.Context, rel release, reference string) ([]byte, error) {
	at, err := rel.from.Parse(reference)
	if err != nil {
		return nil, err
	}
	data, _, err := in.document(ctx, at)
	return data, err
}

var archiveName = regexp.MustCompile(`^(.+)_v?(\d[^_]*)_([^_]+_[^_]+)\.zip$`)

// parseArchiveName takes apart "terraform-provider-vault_5.9.0_linux_amd64.zip", whose version some publishers write
// as "v5.9.0". Both results are empty if the file is not an archive of this provider.
func (a address) parseArchiveName(name string) (version, target string) {
	parts := archiveName.FindStringSubmatch(name)
	if parts == nil || !strings.EqualFold(parts[1], a.executablePrefix()) {
		return "", ""
	}
	return parts[2], strings.ToLower(parts[3])
}
