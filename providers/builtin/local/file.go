package local

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"unicode/utf8"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// maxContent bounds a file, whose content is kept in state.
const maxContent = 16 << 20

var errTooLarge = fmt.Errorf("a File holds at most %d MiB", maxContent>>20)

type file struct{ *disk }

// contentOf returns whichever of the two spellings of a file's content is set.
func contentOf(properties resource.Value) resource.Value {
	if encoded := properties.Field("contentBase64"); !encoded.IsNull() {
		return encoded
	}
	return properties.Field("content")
}

func bytesOf(properties resource.Value) ([]byte, error) {
	encoded := properties.Field("contentBase64")
	if encoded.IsNull() {
		return []byte(properties.Field("content").Text()), nil
	}
	data, err := base64.StdEncoding.DecodeString(encoded.Text())
	if err != nil {
		return nil, fmt.Errorf("contentBase64: %w", err)
	}
	return data, nil
}

// withContent adds a file's content, hash and size to outputs. The hash of a secret would let it be guessed.
func withContent(outputs resource.Value, data []byte, binary, secret bool) resource.Value {
	key, text := "content", string(data)
	if binary {
		key, text = "contentBase64", base64.StdEncoding.EncodeToString(data)
	}
	return outputs.
		With(key, resource.String(text).SecretIf(secret)).
		With("sha256", resource.String(fmt.Sprintf("%x", sha256.Sum256(data))).SecretIf(secret)).
		With("size", resource.Int(int64(len(data))).SecretIf(secret))
}

func (f file) plan(inputs resource.Value, prior *resource.Object) (_, after resource.Value, err error) {
	content, binary := contentOf(inputs), !inputs.Field("contentBase64").IsNull()
	if content.IsNull() || binary && !inputs.Field("content").IsNull() {
		return inputs, after, errors.New("a File needs either content or contentBase64")
	}
	if inputs.Field("mode").IsNull() {
		mode := fs.FileMode(0o644)
		if content.IsSecret() {
			mode = 0o600
		}
		inputs = inputs.With("mode", modeText(mode))
		if content.IsUnknown() && !content.IsSecret() {
			// Whether an unknown will be secret is itself unknown.
			inputs = inputs.With("mode", resource.Unknown())
		}
	}
	if after, err = f.place(inputs, prior); err != nil {
		return inputs, after, err
	}
	if content.IsUnknown() {
		key := "content"
		if binary {
			key = "contentBase64"
		}
		return inputs, after.With(key, content).With("sha256", content).With("size", content), nil
	}
	data, err := bytesOf(inputs)
	if len(data) > maxContent {
		err = errTooLarge
	}
	return inputs, withContent(after, data, binary, content.IsSecret()), err
}

func (f file) apply(req providers.ApplyRequest) (*resource.Object, error) {
	after := req.Proposal.After
	path := f.full(after.Field("path"))
	data, err := bytesOf(after)
	if err != nil {
		return nil, err
	}
	existing, err := inspect(path, 0)
	switch {
	case err != nil:
		return nil, err
	case existing != nil && req.Prior == nil && !req.Proposal.Inputs.Field("overwrite").IsTrue() &&
		!holds(path, existing, data):
		return nil, fmt.Errorf("%s already exists with other content, and this resource did not make it: "+
			"import it, set overwrite: true, or add an alias if the resource was renamed", path)
	}
	if other, claimed := f.claims.LoadOrStore(path, req.URN); claimed && other != req.URN {
		return nil, fmt.Errorf("%s is also the path of %s", path, other.(resource.URN).Name())
	}

	mode := modeBits(after.Field("mode"))
	if existing != nil && req.Prior != nil && req.Prior.Outputs.Field("sha256").Equal(after.Field("sha256")) {
		// The plan showed no change of content, so an edit that no refresh has seen is left alone.
		err = os.Chmod(path, mode)
	} else {
		err = write(path, data, mode, existing == nil)
	}
	if err != nil {
		f.claims.Delete(path)
		return nil, err
	}
	return object(req.Proposal.Inputs, after, resource.Null()), nil
}

func holds(path string, info fs.FileInfo, data []byte) bool {
	if info.Size() != int64(len(data)) {
		return false
	}
	present, err := os.ReadFile(path)
	return err == nil && bytes.Equal(present, data)
}

func (f file) remove(req providers.ObjectRequest) error {
	path := f.full(req.Object.ID)
	f.claims.Delete(path)
	removeTempFile(path)
	if info, err := inspect(path, 0); info == nil {
		return err
	}
	return os.Remove(path)
}

func (f file) read(recorded resource.Object) (*resource.Object, error) {
	path := f.full(recorded.ID)
	info, err := inspect(path, 0)
	if info == nil {
		return nil, err
	}
	if info.Size() > maxContent {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	outputs := resource.Map(map[string]resource.Value{
		"id": recorded.ID, "path": recorded.Outputs.Field("path"), "mode": liveMode(info, recorded.Outputs.Field("mode")),
	})
	binary := !recorded.Inputs.Field("contentBase64").IsNull() || !utf8.Valid(data)
	secret := contentOf(recorded.Inputs).IsSecret() || contentOf(recorded.Outputs).IsSecret()
	return object(recorded.Inputs, withContent(outputs, data, binary, secret), recorded.Native), nil
}

func (f file) adopt(id, hints resource.Value) (*resource.Object, error) {
	found, err := f.read(resource.Object{ID: id, Inputs: hints, Outputs: resource.Null().With("path", id)})
	if found != nil {
		found.Inputs = found.Outputs.Without("sha256").Without("size")
	}
	return found, err
}

// find accepts only a file with the planned content. A write is all or nothing, so any other file is not ours.
func (f file) find(inputs resource.Value) (*resource.Object, error) {
	_, after, err := f.plan(inputs, nil)
	if err != nil {
		return nil, err
	}
	removeTempFile(f.full(after.Field("path")))
	found, err := f.read(*object(inputs, after, resource.Null()))
	if found != nil && !found.Outputs.Field("sha256").Equal(after.Field("sha256")) {
		return nil, fmt.Errorf("%s exists with other content: %w", f.full(found.ID), providers.ErrNoIdentity)
	}
	return found, err
}
