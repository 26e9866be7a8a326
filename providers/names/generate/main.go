// Command generate writes the tables that package names embeds. Run it from that package's folder:
//
//	go run ./generate [package ...]
//
// For each file in overlays/ it downloads Pulumi's npm package, reads the declarations, pairs them with the real
// provider's schema, and adds the overlay's facts. It needs npm, and finds providers as Cairn does: on
// CAIRN_PROVIDER_PATH, or in the registry. It fails on any pair that the overlay must settle.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/install"
	"github.com/cairn/cairn/providers/terraform/plugin"
)

func main() {
	cache, _ := os.UserCacheDir() // the flag can name another
	flag.StringVar(&cache, "cache", filepath.Join(cache, "cairn-names"), "folder for npm packages, providers and schemas")
	verbose := flag.Bool("v", false, "also list what the pinned provider lacks")
	flag.Parse()
	if err := run(context.Background(), cache, flag.Args(), *verbose); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, cache string, only []string, verbose bool) error {
	overlays, err := readOverlays()
	if err != nil {
		return err
	}
	for _, name := range only {
		if !slices.ContainsFunc(overlays, func(o *overlay) bool { return o.name == name }) {
			return fmt.Errorf("there is no generate/overlays/%s.yaml", name)
		}
	}
	listing := struct {
		Generated string           `json:"generated"`
		Packages  []*names.Package `json:"packages"`
	}{Generated: "by providers/names/generate, with the tables beside it; do not edit"}
	var faults []error
	for _, o := range overlays {
		listing.Packages = append(listing.Packages, &names.Package{
			Name: o.name, Import: o.Import, SDK: o.SDK, Source: o.Source, Version: o.Version, Anchors: o.Anchors,
		})
		if len(only) == 0 || slices.Contains(only, o.name) {
			if err := generate(ctx, cache, o, verbose); err != nil {
				faults = append(faults, fmt.Errorf("%s:\n%w", o.name, err))
			}
		}
	}
	data, err := json.MarshalIndent(listing, "", "\t")
	return errors.Join(append(faults, err, os.WriteFile("tables/packages.json", append(data, '\n'), 0o644))...)
}

func generate(ctx context.Context, cache string, o *overlay, verbose bool) error {
	files, err := download(ctx, cache, o.Import, o.SDK)
	if err != nil {
		return err
	}
	kit, err := readSDK(o.name, files)
	if err != nil {
		return err
	}
	m := &mapper{overlay: o}
	if !o.Unchecked {
		m.schema, err = loadSchema(ctx, cache, o)
		if err != nil {
			return err
		}
	}
	entries := m.table(kit)
	if verbose {
		for _, note := range m.notes {
			fmt.Println(note)
		}
	}
	fmt.Println(o.name, summary(entries))

	var table bytes.Buffer
	if err := errors.Join(append(m.faults, names.WriteTable(&table, entries))...); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("tables", o.name+".zip"), table.Bytes(), 0o644)
}

func loadSchema(ctx context.Context, cache string, o *overlay) (*plugin.Schema, error) {
	mirrors := filepath.SplitList(os.Getenv("CAIRN_PROVIDER_PATH"))
	installer := install.New(driver.InstallOptions{Paths: mirrors, Cache: cache})
	binary, err := installer.Ensure(ctx, install.Want{Source: o.Source, Version: o.Version})
	if err != nil {
		return nil, err
	}
	return plugin.LoadSchema(ctx, plugin.Launch{Name: o.name, Path: binary.Path, CacheDir: cache})
}

func summary(entries []*names.Entry) string {
	all, mapped := map[names.Kind]int{}, map[names.Kind]int{}
	for _, e := range entries {
		all[e.Kind]++
		if e.Unsupported == "" {
			mapped[e.Kind]++
		}
	}
	return fmt.Sprintf("maps %d of %d classes and %d of %d functions",
		mapped[names.KindResource], all[names.KindResource], mapped[names.KindFunction], all[names.KindFunction])
}
