package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/cairn/cairn/state/resource"
)

// disk is what files and folders share.
type disk struct {
	root string
	// claims maps a file's full path to the URN that wrote it in this run, to catch two resources with one path.
	claims sync.Map
}

func (d *disk) full(path resource.Value) string {
	name := filepath.FromSlash(path.Text())
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(d.root, name)
}

func (d *disk) replaces(inputs resource.Value, prior *resource.Object) []resource.Path {
	if path := inputs.Field("path"); path.IsUnknown() || d.full(path) != d.full(prior.ID) {
		return []resource.Path{resource.Keys("path")}
	}
	return nil
}

// place checks the inputs that files and folders share, and returns the outputs that follow from them.
func (d *disk) place(inputs resource.Value, prior *resource.Object) (resource.Value, error) {
	path, mode := inputs.Field("path"), inputs.Field("mode")
	if !path.IsUnknown() && (path.Text() == "" || strings.ContainsRune(path.Text(), 0)) {
		return resource.Null(), errors.New("path must name a file or folder")
	}
	if !mode.IsNull() && !mode.IsUnknown() {
		bits, err := strconv.ParseUint(strings.TrimPrefix(mode.Text(), "0o"), 8, 9)
		if err != nil || mode.Kind() != resource.KindString {
			return resource.Null(), errors.New(`mode must be a string of octal digits up to "0777", such as "0644"`)
		}
		mode = modeText(fs.FileMode(bits)).SecretIf(mode.IsSecret())
	}
	path = asText(path)
	id := path
	if prior != nil && d.replaces(inputs, prior) == nil {
		id = prior.ID.SecretIf(path.IsSecret())
	}
	return resource.Map(map[string]resource.Value{"id": id, "path": path, "mode": mode}), nil
}

// asText turns a number or a boolean into the string that spells it.
func asText(v resource.Value) resource.Value {
	if v.IsNull() || v.IsUnknown() {
		return v
	}
	return resource.String(v.Text()).SecretIf(v.IsSecret())
}

func modeText(mode fs.FileMode) resource.Value {
	return resource.String(fmt.Sprintf("%04o", uint32(mode.Perm())))
}

// modeBits reads what modeText wrote.
func modeBits(mode resource.Value) fs.FileMode {
	bits, _ := strconv.ParseUint(mode.Text(), 8, 9)
	return fs.FileMode(bits)
}

// liveMode returns an object's mode. Windows has no such thing, so there the recorded one stands.
func liveMode(info fs.FileInfo, recorded resource.Value) resource.Value {
	if runtime.GOOS == "windows" && !recorded.IsNull() {
		return recorded
	}
	return modeText(info.Mode()).SecretIf(recorded.IsSecret())
}

// inspect returns what is at a path, or nil, and refuses anything but the wanted type. It follows no final link,
// so that a write cannot be led elsewhere.
func inspect(path string, want fs.FileMode) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode().Type() != want:
		return nil, fmt.Errorf("%s is %s, not %s: move it away, or choose another path",
			path, typeName(info.Mode().Type()), typeName(want))
	}
	return info, nil
}

func typeName(t fs.FileMode) string {
	switch t {
	case 0:
		return "a file"
	case fs.ModeDir:
		return "a folder"
	case fs.ModeSymlink:
		return "a symbolic link"
	default:
		return "a special file"
	}
}
