package local

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// preexistingKey marks, in Native, a folder that was there before its resource. A delete leaves it.
const preexistingKey = "borrowed"

type folder struct{ *disk }

func (f folder) plan(inputs resource.Value, prior *resource.Object) (_, after resource.Value, err error) {
	after, err = f.place(inputs, prior)
	if err == nil && after.Field("mode").IsNull() {
		// Without a mode, a folder keeps the one that it has.
		after = after.With("mode", resource.Unknown())
		if prior != nil && f.replaces(inputs, prior) == nil {
			after = after.With("mode", prior.Outputs.Field("mode"))
		}
	}
	return inputs, after, err
}

func (f folder) apply(req providers.ApplyRequest) (*resource.Object, error) {
	after := req.Proposal.After
	path := f.full(after.Field("path"))
	existing, err := inspect(path, fs.ModeDir)
	if err != nil {
		return nil, err
	}
	native := resource.Null().With(preexistingKey, resource.Bool(existing != nil))
	if req.Prior != nil {
		native = req.Prior.Native
	}
	if err := os.MkdirAll(path, 0o755); err != nil {
		return nil, err
	}

	if after.Field("mode").IsUnknown() {
		after = after.With("mode", modeText(0o755))
	}
	made := object(req.Proposal.Inputs, after, native)
	if existing == nil || !req.Proposal.Inputs.Field("mode").IsNull() {
		return made, os.Chmod(path, modeBits(after.Field("mode")))
	}
	return f.read(*made)
}

// remove takes the folder and the empty ones in it, which Files leave behind, and only if it holds no file.
func (f folder) remove(req providers.ObjectRequest) error {
	path := f.full(req.Object.ID)
	if req.Object.Native.Field(preexistingKey).IsTrue() {
		return nil
	}
	if info, err := inspect(path, fs.ModeDir); info == nil {
		return err
	}
	var empty []string
	err := filepath.WalkDir(path, func(inside string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			return fmt.Errorf("%s still holds %s, and Cairn deletes no file with its folder: "+
				"remove the file, or make its File depend on this Folder", path, inside)
		}
		empty = append(empty, inside)
		return err
	})
	for _, dir := range slices.Backward(empty) {
		if err == nil {
			err = os.Remove(dir)
		}
	}
	return err
}

func (f folder) read(recorded resource.Object) (*resource.Object, error) {
	info, err := inspect(f.full(recorded.ID), fs.ModeDir)
	if info == nil {
		return nil, err
	}
	recorded.Outputs = recorded.Outputs.With("mode", liveMode(info, recorded.Outputs.Field("mode")))
	return &recorded, nil
}

func (f folder) adopt(id, hints resource.Value) (*resource.Object, error) {
	named := resource.Null().With("path", id)
	found, err := f.read(resource.Object{ID: id, Inputs: named, Outputs: named})
	if found != nil && !hints.Field("mode").IsNull() {
		found.Inputs = found.Outputs
	}
	return found, err
}

func (f folder) find(inputs resource.Value) (*resource.Object, error) {
	found, err := f.adopt(asText(inputs.Field("path")), inputs)
	if found != nil {
		found.Inputs = inputs
	}
	return found, err
}
