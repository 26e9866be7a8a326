package bridge

import (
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

func (p *provider) isLocalFile(c *class) bool {
	return p.isHashiCorps("local") && (c.block.Name == "local_file" || c.block.Name == "local_sensitive_file")
}

func (p *provider) isHashiCorps(name string) bool {
	return strings.HasSuffix("/"+p.Source, "/hashicorp/"+name)
}

func (p *provider) inProject(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Launch.Dir, path)
}

// readFile returns the state that the provider would hold had it written the file as it is, or nil if there is none.
func (p *provider) readFile(c *class, state *plugin.State) (*plugin.State, error) {
	file, err := os.Open(p.inProject(state.Attributes.Field("filename").Text()))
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

	attributes := withContent(state.Attributes, content).With(idAttribute, resource.String(hex.EncodeToString(sums["sha1"].Sum(nil))))
	for name, sum := range sums {
		for attribute, text := range map[string]string{
			"content_" + name: hex.EncodeToString(sum.Sum(nil)), "content_base64" + name: base64.StdEncoding.EncodeToString(sum.Sum(nil)),
		} {
			if c.block.Type.Attribute(attribute) != nil {
				attributes = attributes.With(attribute, resource.String(text))
			}
		}
	}
	return &plugin.State{Attributes: attributes, Private: state.Private, Version: c.block.Version}, nil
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
		return attributes.Without("content").With("content_base64", resource.String(base64.StdEncoding.EncodeToString(content)))
	}
}

// hideContent keeps a secret file's content secret when it has moved to another property.
func hideContent(live, inputs resource.Value) resource.Value {
	secret := slices.ContainsFunc([]string{"content", "contentBase64", "source"}, func(name string) bool { return inputs.Field(name).HasSecret() })
	if !secret {
		return live
	}
	hidden := resource.String("").AsSecret()
	return live.SecretLike(resource.Map(map[string]resource.Value{"content": hidden, "contentBase64": hidden}))
}
