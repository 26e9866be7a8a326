// Package preferences holds the user's own settings, which apply to every project, and the backend of `cairn login`.
package preferences

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cast"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/userfile"
)

// preferencesFile lies in the user's config folder.
const preferencesFile = "preferences.yaml"

// Preferences is empty until Load is called.
type Preferences struct {
	// Folders is where the user's config, cache and data are.
	Folders auto.Folders
	// Backend is the URL that `cairn login` chose, if it has.
	Backend string

	values *viper.Viper
}

// New returns empty Preferences.
func New() *Preferences { return &Preferences{values: viper.New()} }

// AddFlags adds the preferences that every command takes as flags.
func AddFlags(flags *pflag.FlagSet) {
	flags.String("color", "auto", "`when` to use colour: auto, always or never")
	flags.Bool("read-only", false, "refuse every change")
	flags.Duration("lock-timeout", 0, "how long to wait for another's lock on the stack")
}

// ParallelFlag adds --parallel, for the commands that call providers.
func ParallelFlag(flags *pflag.FlagSet) {
	flags.IntP("parallel", "p", 0, "how many provider calls run at once (default 16)")
}

// Load takes each preference from its flag, else CAIRN_<NAME>, else the user's file, else its default.
func (p *Preferences) Load(flags *pflag.FlagSet, env auto.Env) error {
	folders, err := env.Folders()
	if err != nil {
		return err
	}
	p.Folders = folders
	defaults := map[string]any{
		"color":        "auto",
		"theme":        "auto",
		"mouse":        true,
		"read-only":    false,
		"parallel":     0,
		"lock-timeout": "0s",
	}
	path := filepath.Join(p.Folders.Config, preferencesFile)
	known := slices.Sorted(maps.Keys(defaults))
	if err := cmp.Or(p.readFile(path, known), p.readLogin()); err != nil {
		return err
	}
	for _, key := range known {
		p.values.SetDefault(key, defaults[key])
		variable := "CAIRN_" + strings.ToUpper(strings.ReplaceAll(key, "-", "_"))
		if flag := flags.Lookup(key); flag != nil && flag.Changed {
			p.values.Set(key, flag.Value.String())
		} else if set := env.Get(variable); set != "" {
			p.values.Set(key, set)
		}
		// Viper reads a value of the wrong kind as zero, which would silently turn read-only off.
		switch defaults[key].(type) {
		case bool:
			_, err = cast.ToBoolE(p.values.Get(key))
		case int:
			_, err = cast.ToUintE(p.values.Get(key))
		}
		if err != nil {
			return fmt.Errorf("%s cannot be %q (the default is %v); check the flag, %s and %s",
				key, p.values.GetString(key), defaults[key], variable, path)
		}
	}
	return nil
}

// readFile refuses a key that it does not know, since a misspelt read-only would guard nothing.
func (p *Preferences) readFile(path string, known []string) error {
	var saved map[string]any
	if err := userfile.DecodeYAML(path, &saved); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(saved)) {
		if !slices.Contains(known, strings.ToLower(key)) {
			return fmt.Errorf("%s: %q is not a preference; choose from %s", path, key, strings.Join(known, ", "))
		}
	}
	return p.values.MergeConfigMap(saved)
}

// SetColour turns colour on or off for each stream.
func (p *Preferences) SetColour(env auto.Env, streams ...*output.Printer) error {
	when := strings.ToLower(p.values.GetString("color"))
	for _, stream := range streams {
		switch when {
		case "auto":
			stream.Colour = stream.Terminal && env.Get("NO_COLOR") == "" && env.Get("TERM") != "dumb"
		case "always", "never", "raw":
			stream.Colour = when == "always"
		default:
			return fmt.Errorf("color must be auto, always or never, not %q", when)
		}
	}
	return nil
}

// ReadOnly reports whether every change is to be refused.
func (p *Preferences) ReadOnly() bool { return p.values.GetBool("read-only") }

// Parallel returns how many provider calls run at once, or 0 for the engine's default.
func (p *Preferences) Parallel() int { return p.values.GetInt("parallel") }

// Theme returns the name of the console's theme.
func (p *Preferences) Theme() string { return p.values.GetString("theme") }

// Mouse reports whether the console takes the mouse.
func (p *Preferences) Mouse() bool { return p.values.GetBool("mouse") }

// LockTimeout returns how long to wait for another's lock on a stack.
func (p *Preferences) LockTimeout() (time.Duration, error) {
	timeout, err := time.ParseDuration(p.values.GetString("lock-timeout"))
	if err != nil {
		return 0, fmt.Errorf("lock-timeout must be a duration such as 90s or 5m: %w", err)
	}
	return timeout, nil
}
