package names

import (
	"embed"
	"encoding/json"
	"strings"
	"sync"

	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

//go:generate go run ./generate

//go:embed tables
var tables embed.FS

var catalog = sync.OnceValue(func() []*Package {
	var listing struct{ Packages []*Package }
	data, err := tables.ReadFile("tables/packages.json")
	if err == nil {
		err = json.Unmarshal(data, &listing)
	}
	if err != nil {
		panic("the embedded list of packages is damaged: " + err.Error())
	}
	for _, p := range listing.Packages {
		t := &table{open: func() ([]byte, error) { return tables.ReadFile("tables/" + p.Name + ".zip") }}
		p.list, p.read = t.list, t.read
	}
	return append(listing.Packages, localPackage(), commandPackage())
})

// Packages returns every package whose names Cairn carries.
func Packages() []*Package { return catalog() }

// ByName returns the package that tokens and config keys call name, or nil.
func ByName(name string) *Package {
	for _, p := range catalog() {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// ByImport returns the package that an import path leads into, or nil, and the module: "@pulumi/aws/s3" is the
// module "s3" of aws. It reads no table, so the module may not exist.
func ByImport(path string) (p *Package, module string) {
	for _, p := range catalog() {
		if path == p.Import {
			return p, p.Root
		}
		if module, ok := strings.CutPrefix(path, p.Import+"/"); ok {
			return p, module
		}
	}
	return nil, ""
}

// Lookup describes a token of any package that Cairn carries.
func Lookup(token string) (*Entry, error) {
	name := resource.Type(token).Package()
	if p := ByName(name); p != nil {
		return p.Entry(token)
	}
	var known []string
	for _, p := range catalog() {
		known = append(known, p.Name)
	}
	return nil, &spelling.UnknownError{Owner: "Cairn", What: "package", Name: name, Nearest: spelling.Nearest(name, known)}
}

// EarlierTokens returns the types that Pulumi's class for a token has as aliases.
func EarlierTokens(token string) []string {
	p := ByName(resource.Type(token).Package())
	if p == nil || !p.Has(token) {
		return nil
	}
	entry, err := p.Entry(token)
	if err != nil {
		return nil // planning the resource gives the error
	}
	return entry.Aliases
}
