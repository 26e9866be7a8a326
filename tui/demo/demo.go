// Package demo builds a throwaway workspace for trying the console. Its resources are real files, its history comes
// from real deploys, and its drift from editing those files. It needs no network, account or keyring.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filippo.io/age"
	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/resource"
)

//go:embed workspace
var files embed.FS

// Tip says where to begin.
const Tip = "app / dev has changes to preview, and both prod stacks have drifted."

// story is what has happened to one stack.
type story struct {
	project, stack string
	deploys        []deploy
	// pending is config that was set after the last deploy.
	pending map[string]string
	// tamper changes the stack's live folder behind Cairn's back, to cause drift.
	tamper func(live string) error
	// snoozed names a resource whose drift is snoozed.
	snoozed string
	scanned bool
}

type deploy struct {
	message string
	config  map[string]string
}

func stories() []story {
	first := deploy{"First release", map[string]string{"release": "1.3.0"}}
	second := deploy{"Release 1.4.0", map[string]string{"release": "1.4.0"}}
	network := func(addresses string) []deploy {
		return []deploy{{"Open HTTPS", map[string]string{"range": addresses}}}
	}
	return []story{
		{project: "app", stack: "dev", deploys: []deploy{first, second}, pending: map[string]string{
			"release": "1.5.0", "workers": "3", "pageMode": "0640", "legacyCache": "false",
		}},
		{project: "app", stack: "staging", deploys: []deploy{second}, scanned: true},
		{
			project: "app", stack: "prod", scanned: true, snoozed: "help-page",
			deploys: []deploy{first, {"Add two workers", map[string]string{"workers": "4"}}},
			tamper: func(live string) error {
				return errors.Join(
					edit(filepath.Join(live, "proxy.conf"), "30s", "120s"),
					edit(filepath.Join(live, "settings.json"), `"retries": 3`, `"retries": 10`),
					edit(filepath.Join(live, "site", "help.html"), "help", "We are moving"),
					os.Remove(filepath.Join(live, "workers", "4.conf")))
			},
		},
		{project: "network", stack: "staging", deploys: network("10.1.0.0/16"), scanned: true},
		{
			project: "network", stack: "prod", deploys: network("10.0.0.0/16"), scanned: true,
			tamper: func(live string) error {
				return edit(filepath.Join(live, "firewall.yaml"), "10.0.0.0/16", "anywhere")
			},
		},
		{project: "status-page", stack: "public"},
	}
}

// Build fills dir, which must be empty, and returns the options that open the workspace. Nothing is written elsewhere.
func Build(ctx context.Context, dir string) (auto.Options, error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return auto.Options{}, err
	}
	options := auto.Options{Dir: filepath.Join(dir, "workspace"), Env: []string{
		"CAIRN_HOME=" + filepath.Join(dir, "home"),
		"CAIRN_IDENTITY=" + identity.String(),
		"USER=demo",
		"USERNAME=demo",
	}}
	source, _ := fs.Sub(files, "workspace") // the name is valid
	if err := os.CopyFS(options.Dir, source); err != nil {
		return options, err
	}
	w, err := auto.Open(ctx, options)
	if err != nil {
		return options, err
	}
	if err := errors.Join(playAll(ctx, w), w.Close()); err != nil {
		return options, fmt.Errorf("building the demo: %w", err)
	}
	return options, nil
}

func playAll(ctx context.Context, w *auto.Workspace) error {
	var group errgroup.Group
	for _, s := range stories() {
		group.Go(func() error { return s.play(ctx, w) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// The inbox has the newest drift first, so the first story's is found last.
	for _, s := range slices.Backward(stories()) {
		if err := s.drift(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

func (s story) play(ctx context.Context, w *auto.Workspace) error {
	project, _, err := w.Resolve(s.project + "/" + s.stack)
	if err != nil {
		return err
	}
	stack, err := project.CreateStack(ctx, s.stack, auto.CreateOptions{NoSelect: s.stack != "dev"})
	if err != nil {
		return err
	}
	if s.project == "app" {
		token := auto.ConfigValue{Key: "apiToken", Value: "demo-token-for-" + s.stack, Secret: true}
		if err := stack.SetConfig(ctx, token); err != nil {
			return err
		}
	}
	for _, d := range s.deploys {
		if err := configure(ctx, stack, d.config); err != nil {
			return err
		}
		if _, err := stack.Up(ctx, auto.UpOptions{Message: d.message, Confirm: s.stack}); err != nil {
			return err
		}
	}
	return configure(ctx, stack, s.pending)
}

func (s story) drift(ctx context.Context, w *auto.Workspace) error {
	stack, err := w.Stack(ctx, s.project+"/"+s.stack)
	if err != nil {
		return err
	}
	if s.tamper != nil {
		if err := s.tamper(filepath.Join(stack.Project.Dir, "live", s.stack)); err != nil {
			return err
		}
	}
	if s.snoozed != "" {
		const week = 7 * 24 * time.Hour
		err := stack.Snooze(ctx, auto.Snooze{
			Resource: s.snoozed,
			Path:     resource.Keys("content"),
			Reason:   "Support edits it during the move",
			Until:    time.Now().Add(week),
		})
		if err != nil {
			return err
		}
	}
	if !s.scanned {
		return nil
	}
	_, err = stack.CheckDrift(ctx, auto.DriftOptions{})
	return err
}

func configure(ctx context.Context, stack *auto.Stack, config map[string]string) error {
	var values []auto.ConfigValue
	for key, value := range config {
		values = append(values, auto.ConfigValue{Key: key, Value: value})
	}
	if values == nil {
		return nil
	}
	return stack.SetConfig(ctx, values...)
}

func edit(path, old, replacement string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Replace(string(data), old, replacement, 1)), 0o644)
}
