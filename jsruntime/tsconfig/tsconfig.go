// Package tsconfig reads a tsconfig.json, with the files that it extends.
package tsconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/cairn/cairn/state/userfile"
)

const maxSize = 1 << 20

// Config is the compiler options in force. Its zero value stands for a project with no tsconfig.
type Config struct {
	// Path is the file that was read.
	Path string
	// Options has every option, and Own those that the file itself sets.
	Options, Own map[string]any
	// Bases lists every name in `extends`, and Missing those that do not exist, such as a package yet to be installed.
	Bases, Missing []string
}

// Read reads the file at an absolute path.
func Read(path string) (Config, error) {
	config := Config{Path: path, Options: map[string]any{}}
	var err error
	config.Own, err = config.add(path, nil)
	return config, err
}

// add lays a file's options over those of the files that it extends, and returns its own.
func (c *Config) add(path string, extendedBy []string) (map[string]any, error) {
	if slices.Contains(extendedBy, path) {
		return nil, &userfile.Error{Path: path, Message: "the file extends itself"}
	}
	file, err := parse(path)
	if err != nil {
		return nil, err
	}
	dir := filepath.Dir(path)
	for _, name := range file.bases() {
		c.Bases = append(c.Bases, name)
		base := findBase(dir, name)
		if base == "" {
			c.Missing = append(c.Missing, name)
		} else if _, err := c.add(base, append(extendedBy, path)); err != nil {
			return nil, err
		}
	}
	maps.Copy(c.Options, file.CompilerOptions)
	return file.CompilerOptions, nil
}

type file struct {
	// Extends is a name or a list of names.
	Extends         any
	CompilerOptions map[string]any
}

func parse(path string) (file, error) {
	var parsed file
	text, err := userfile.ReadText(path, maxSize)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return parsed, err
	}
	// The library wants a line end after a last comment.
	text, err = hujson.Standardize(append(text, '\n'))
	if err == nil {
		err = json.Unmarshal(text, &parsed)
	}
	if err != nil {
		reason := strings.TrimPrefix(err.Error(), "hujson: ")
		return parsed, &userfile.Error{Path: path, Message: "this is not a valid tsconfig: " + reason}
	}
	return parsed, nil
}

func (f file) bases() []string {
	list, isList := f.Extends.([]any)
	if !isList && f.Extends != nil {
		list = []any{f.Extends}
	}
	var names []string
	for _, name := range list {
		names = append(names, fmt.Sprint(name))
	}
	return names
}

// findBase returns the file that `extends` names from a folder, or "" if there is none.
func findBase(dir, name string) string {
	if filepath.IsAbs(name) {
		return existing(name)
	}
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return existing(filepath.Join(dir, name))
	}
	for {
		found := existing(filepath.Join(dir, "node_modules", name))
		if found != "" || filepath.Dir(dir) == dir {
			return found
		}
		dir = filepath.Dir(dir)
	}
}

func existing(path string) string {
	for _, candidate := range []string{path, path + ".json", filepath.Join(path, "tsconfig.json")} {
		if info, err := os.Stat(candidate); err == nil && !info.IsDir() {
			return candidate
		}
	}
	return ""
}
