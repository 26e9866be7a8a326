package names

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

// Package is what a program imports to use one provider.
type Package struct {
	// Name starts the package's tokens and config keys: "aws".
	Name string `json:"name"`
	// Import is the path that a program imports, and Root the module that it gives, usually "".
	Import string `json:"import"`
	Root   string `json:"root,omitempty"`
	// Source is the provider's address in a registry, such as "hashicorp/aws", and Version is its default version.
	// A built-in package has no Source.
	Source  string `json:"source,omitempty"`
	Version string `json:"version,omitempty"`
	// SDK is the version of Pulumi's package whose names these are.
	SDK string `json:"sdk,omitempty"`
	// Anchors names the settings that say where objects live.
	Anchors []string `json:"anchors,omitempty"`

	// list and read are the package's source: a table, or a provider's schema.
	list func() ([]Member, error)
	read func(token string) (*Entry, error)

	once    sync.Once
	modules map[string][]Member
	tokens  map[string]Kind
	broken  error
	entries sync.Map
}

// index files each member under its module, and each module under its parent.
func (p *Package) index() error {
	p.once.Do(func() {
		var members []Member
		members, p.broken = p.list()
		p.modules, p.tokens = map[string][]Member{"": nil}, make(map[string]Kind, len(members))
		for _, m := range members {
			module := strings.ToLower(ModuleOf(m.Token))
			if _, known := p.modules[module]; !known {
				p.modules[""] = append(p.modules[""], Member{Name: module, Kind: KindModule, Token: module})
			}
			p.modules[module], p.tokens[m.Token] = append(p.modules[module], m), m.Kind
		}
	})
	return p.broken
}

// ModuleOf returns a token's module: "s3", or "" for the package itself. A package exports it in lower case, so the
// module "appRole" is vault.approle.
func ModuleOf(token string) string {
	if resource.Type(token).IsProvider() {
		return ""
	}
	_, rest, _ := strings.Cut(token, ":")
	if module := rest[:max(strings.IndexAny(rest, "/:"), 0)]; module != "index" {
		return module
	}
	return ""
}

func memberOf(token string, kind Kind) Member {
	if kind == KindProvider {
		return Member{Name: "Provider", Kind: kind, Token: token}
	}
	name := token[strings.LastIndexByte(token, ':')+1:]
	switch kind {
	case KindResource:
		name = capital(name)
	case KindFunction:
		name = strings.ToLower(name[:1]) + name[1:]
	default:
	}
	return Member{Name: name, Kind: kind, Token: token}
}

// Members lists a module's exports. The module "" is the package itself, whose members include the other modules.
func (p *Package) Members(module string) ([]Member, error) {
	if err := p.index(); err != nil {
		return nil, err
	}
	members, ok := p.modules[strings.ToLower(module)]
	if !ok {
		nearest := spelling.Nearest(module, slices.Collect(maps.Keys(p.modules)))
		return nil, &spelling.UnknownError{Owner: p.Import, What: "module", Name: module, Nearest: nearest}
	}
	return members, nil
}

// Member finds one export of a module. A name that is not there gives an *spelling.UnknownError.
func (p *Package) Member(module, name string) (Member, error) {
	members, err := p.Members(module)
	if err != nil {
		return Member{}, err
	}
	if i := slices.IndexFunc(members, func(m Member) bool { return m.Name == name }); i >= 0 {
		return members[i], nil
	}
	// A module or a function is also found as its token spells it: vault.appRole, gcp.compute.RouterStatus.
	for _, m := range members {
		spelt := m.Kind == KindFunction && strings.HasSuffix(m.Token, ":"+name)
		if spelt || m.Kind == KindModule && name == ModuleOf(p.modules[m.Token][0].Token) {
			return m, nil
		}
	}
	return Member{}, p.unknown(module, name)
}

func (p *Package) unknown(module, name string) error {
	var beside, elsewhere []string
	for _, m := range p.modules[strings.ToLower(module)] {
		beside = append(beside, m.Name)
	}
	for token := range p.tokens {
		if strings.HasSuffix(token, ":"+name) {
			elsewhere = append(elsewhere, resource.Type(token).Short())
		}
	}
	nearest := spelling.Nearest(name, beside)
	slices.Sort(elsewhere)
	if len(nearest) == 0 {
		nearest = elsewhere[:min(3, len(elsewhere))]
	}
	owner := strings.TrimSuffix(p.Name+"."+module, ".")
	return &spelling.UnknownError{Owner: owner, What: "member", Name: name, Nearest: nearest}
}

// Has reports whether the package lists a token.
func (p *Package) Has(token string) bool { return p.index() == nil && p.tokens[token] != "" }

// Entry describes a token. One that is not there gives an *spelling.UnknownError; one that Pulumi has and Cairn cannot
// map gives an error that says why.
func (p *Package) Entry(token string) (*Entry, error) {
	if known, ok := p.entries.Load(token); ok {
		return known.(*Entry), nil
	}
	if err := p.index(); err != nil {
		return nil, err
	}
	if !p.Has(token) {
		// Pulumi also takes a token without its file part: "aws:s3:Bucket".
		m, err := p.Member(ModuleOf(token), memberOf(token, "").Name)
		if err != nil {
			// A few classes are in lower case in their tokens, and so in a preview.
			class, notAClass := p.Member(ModuleOf(token), memberOf(token, KindResource).Name)
			if notAClass == nil && strings.HasSuffix(class.Token, token[strings.LastIndexByte(token, ':')+1:]) {
				m, err = class, nil
			}
		}
		if err != nil {
			return nil, err
		}
		if m.Kind == KindModule || strings.Contains(token, "/") {
			return nil, &spelling.UnknownError{Owner: p.Import, What: "type", Name: token, Nearest: []string{m.Token}}
		}
		return p.Entry(m.Token)
	}
	entry, err := p.read(token)
	if err != nil {
		return nil, err
	}
	if entry.Unsupported != "" {
		return nil, fmt.Errorf("%s is not supported: %s", resource.Type(token).Short(), entry.Unsupported)
	}
	known, _ := p.entries.LoadOrStore(token, entry)
	return known.(*Entry), nil
}

// Provider describes the package's settings.
func (p *Package) Provider() (*Entry, error) { return p.Entry(string(resource.ProviderType(p.Name))) }
