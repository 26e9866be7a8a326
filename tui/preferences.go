package tui

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/themes"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
)

// loadKeys returns the user's key map. With an error it returns the default one.
func loadKeys(p Preferences) (*keys.Map, error) {
	if p.Dir == "" {
		return keys.Default(), nil
	}
	return keys.Load(filepath.Join(p.Dir, "keys.yaml"))
}

// themeChoice is the theme in use, and the others on offer.
type themeChoice struct {
	painter *draw.Painter
	names   []string
	// dir holds the user's own themes, if there is such a folder.
	dir string
	env auto.Env
}

// loadTheme starts with the user's theme. With an error it starts with the default one.
func loadTheme(p Preferences, env auto.Env) (*themeChoice, error) {
	t := &themeChoice{env: env}
	if p.Dir != "" {
		t.dir = filepath.Join(p.Dir, "themes")
	}
	name := p.Theme
	if name == "" || strings.EqualFold(name, "auto") {
		name = themeForTerminal(env)
	}
	theme, err := themes.Load(name, t.dir)
	t.painter, t.names = draw.NewPainter(theme, env), themes.Names(t.dir)
	return t, err
}

// themeForTerminal reads COLORFGBG, in which some terminals give their colours: "0;15" is black on white.
func themeForTerminal(env auto.Env) string {
	colors := env.Get("COLORFGBG")
	if strings.HasSuffix(colors, ";15") || strings.HasSuffix(colors, ";7") {
		return "light"
	}
	return themes.DefaultName
}

// use switches to another theme, until the console closes.
func (t *themeChoice) use(name string, jobs *job.Runner, dialogs *dialogStack) {
	load := func(context.Context) (themes.Theme, error) { return themes.Load(name, t.dir) }
	job.Fetch(jobs, load, func(theme themes.Theme, err error) {
		if err != nil {
			dialogs.showError("The theme could not be used", err)
			return
		}
		t.painter = draw.NewPainter(theme, t.env)
	})
}
