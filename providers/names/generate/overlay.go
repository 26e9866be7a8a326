package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/providers/names"
)

//go:embed overlays/*.yaml
var overlayFiles embed.FS

// overlay holds what neither a package's declarations nor its provider's schema says. Members are spelt as in a
// program, less the package: "s3.Bucket", "ec2.getAmi", "Provider".
type overlay struct {
	name string

	Import, SDK, Source, Version string
	// Prefix starts the provider's types, where that is not the package's name.
	Prefix string
	// Unchecked says that no schema is at hand, so names follow the rules and this file.
	Unchecked bool
	Anchors   []string

	// Modules lists what may stand between Prefix and a member's name in a type, besides the module's own name.
	// An unchecked package uses the first.
	Modules map[string][]string
	// Types holds the members whose type breaks that rule. "-" says that the provider has none.
	Types map[string]string
	// Fields holds, by member and then by dotted path, the attributes that break the rules of spelling.
	// The member "*" holds names that are the same everywhere.
	Fields map[string]map[string]string
	// Defaults holds, by member and input, what Pulumi supplies from its provider rather than its package.
	Defaults map[string]map[string]any

	// AutoName, if set, names every resource that has an optional input "name". AutoNames holds the exceptions,
	// with null for none.
	AutoName  *names.AutoName            `yaml:"autoName"`
	AutoNames map[string]*names.AutoName `yaml:"autoNames"`
	// CreateFirst may be "*".
	CreateFirst []string `yaml:"createFirst"`
	DeleteFirst []string `yaml:"deleteFirst"`
	// Hashes names the attribute that takes the hash of a member's asset.
	Hashes map[string]string
	// IDs spells the id of a type that has none, where the rule in identify is not Pulumi's: "a,b" or "a;b".
	IDs map[string]string `yaml:"ids"`
}

func readOverlays() ([]*overlay, error) {
	files, err := fs.Glob(overlayFiles, "overlays/*.yaml")
	if err != nil {
		return nil, err
	}
	var overlays []*overlay
	for _, file := range files {
		data, err := overlayFiles.ReadFile(file)
		if err != nil {
			return nil, err
		}
		o := &overlay{name: strings.TrimSuffix(path.Base(file), ".yaml")}
		o.Prefix = o.name
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		if err := decoder.Decode(o); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		overlays = append(overlays, o)
	}
	return overlays, nil
}

// mentioned lists every member that the overlay speaks of.
func (o *overlay) mentioned() []string {
	members := slices.Concat(o.CreateFirst, o.DeleteFirst,
		keys(o.Types), keys(o.Fields), keys(o.Defaults), keys(o.AutoNames), keys(o.Hashes), keys(o.IDs))
	return slices.DeleteFunc(members, func(member string) bool { return member == "*" })
}

// given returns a function that looks up the overlay's attribute for a field of the object at path.
func (o *overlay) given(member, path string) func(field string) string {
	return func(field string) string { return cmp.Or(o.Fields[member][path+field], o.Fields["*"][field]) }
}
