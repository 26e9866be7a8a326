package auto

import (
	"cmp"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Env is a list of variables in the form of os.Environ. A later entry overrides an earlier one.
type Env []string

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// First returns the first of the variables that has a value.
func (e Env) First(names ...string) string {
	for _, name := range names {
		if value := e.Get(name); value != "" {
			return value
		}
	}
	return ""
}

// Folders is where Cairn keeps a user's own files.
type Folders struct {
	// Config holds preferences and themes.
	Config string
	// Data holds selected stacks, rescue files, and state when no backend is set.
	Data string
	// Cache holds what can be made again: providers and their schemas.
	Cache string
}

// Folders returns the folders below CAIRN_HOME, or else the platform's user folders.
func (e Env) Folders() (Folders, error) {
	if home := e.Get("CAIRN_HOME"); home != "" {
		home, err := filepath.Abs(home)
		return Folders{Config: home, Data: home, Cache: filepath.Join(home, "cache")}, err
	}
	var config, data, cache string
	home := e.Get("HOME")
	switch runtime.GOOS {
	case "windows":
		config, data, cache = e.Get("AppData"), e.Get("AppData"), e.Get("LocalAppData")
	case "darwin":
		config = filepath.Join(home, "Library", "Application Support")
		data = config
		cache = filepath.Join(home, "Library", "Caches")
	default:
		config = cmp.Or(e.Get("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
		data = cmp.Or(e.Get("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
		cache = cmp.Or(e.Get("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	}
	if !filepath.IsAbs(config) || !filepath.IsAbs(data) || !filepath.IsAbs(cache) {
		return Folders{}, errors.New("the user's home folder is not known; set CAIRN_HOME")
	}
	return Folders{
		Config: filepath.Join(config, "cairn"),
		Data:   filepath.Join(data, "cairn"),
		Cache:  filepath.Join(cache, "cairn"),
	}, nil
}
