package quirks

import (
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// The local provider calls a file gone when its content has changed. Forgetting it then would leave a real file
// unknown to state, so Cairn reads it as it stands, and the next plan replaces it.

// maxShownFile bounds the content of a changed file that goes into state.
const maxShownFile = 1 << 20

// FilePath returns the path in the attributes of one of Binary.FileTypes, or "". A relative one starts in dir.
func FilePath(dir string, attributes resource.Value) string {
	path := attributes.Field("filename").Text()
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// ReadFile returns the state that the provider would hold had it written the file as it is now. As with the provider's
// own read, that is nil if there is no file.
func ReadFile(dir string, block *plugin.Block, state *plugin.State) (*plugin.State, error) {
	file, err := os.Open(cmp.Or(FilePath(dir, state.Attributes), dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()

	sums := map[string]hash.Hash{"md5": md5.New(), "sha1": sha1.New(), "sha256": sha256.New(), "sha512": sha512.New()}
	summed := io.TeeReader(file, io.MultiWriter(sums["md5"], sums["sha1"], sums["sha256"], sums["sha512"]))
	content, err := io.ReadAll(io.LimitReader(summed, maxShownFile))
	if err != nil {
		return nil, err
	}
	if more, err := io.Copy(io.Discard, summed); err != nil {
		return nil, err
	} else if more > 0 {
		content = []byte("(too large to show)")
	}

	attributes := withContent(state.Attributes, content)
	setIfInSchema := func(attribute, text string) {
		if block.Type.Attribute(attribute) != nil {
			attributes = attributes.With(attribute, resource.String(text))
		}
	}
	attributes = attributes.With("id", resource.String(hex.EncodeToString(sums["sha1"].Sum(nil))))
	for name, sum := range sums {
		setIfInSchema("content_"+name, hex.EncodeToString(sum.Sum(nil)))
		setIfInSchema("content_base64"+name, base64.StdEncoding.EncodeToString(sum.Sum(nil)))
	}
	return &plugin.State{Attributes: attributes, Private: state.Private, Version: block.Version}, nil
}

// withContent puts content into the attribute that the program used, if that can hold it.
func withContent(attributes resource.Value, content []byte) resource.Value {
	text := resource.String(string(content))
	switch {
	case !attributes.Field("sensitive_content").IsNull():
		return attributes.With("sensitive_content", resource.String(strings.ToValidUTF8(text.Text(), "\uFFFD")))
	case attributes.Field("content_base64").IsNull() && utf8.Valid(content):
		return attributes.With("content", text)
	default:
		encoded := resource.String(base64.StdEncoding.EncodeToString(content))
		return attributes.Without("content").With("content_base64", encoded)
	}
}

// HideFileContent keeps a secret file's content secret when ReadFile has moved it to another property.
func HideFileContent(outputs, inputs resource.Value) resource.Value {
	isSecret := func(name string) bool { return inputs.Field(name).HasSecret() }
	if !slices.ContainsFunc([]string{"content", "contentBase64", "source"}, isSecret) {
		return outputs
	}
	hidden := resource.String("").AsSecret()
	return outputs.SecretLike(resource.Map(map[string]resource.Value{"content": hidden, "contentBase64": hidden}))
}
