package jsruntime

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/providers/names"
)

// packageLoader makes the modules of provider packages, such as @pulumi/aws, from their tables of names.
type packageLoader struct {
	vm       *jsvm.VM
	loop     *eventloop.Loop
	boundary *boundary
	sdk      *sdkLoader
	declarer *declarer
	// stack and environ hold the settings that a module such as gcp.config shows.
	stack   *stackModule
	environ []string
	// derive is Options.Derived.
	derive func(ctx context.Context, name string) (*names.Package, error)
	loaded moduleCache
}

// namespace is one module of a provider package. It makes each class and function when that is first read.
type namespace struct {
	loader  *packageLoader
	pkg     *names.Package
	module  string
	members map[string]goja.Value
}

// module returns a module of a provider package. The namespace is its prototype, because `import * as aws`
// copies own properties one by one and keeps the prototype as it is. Code from tsc would copy too, were it not
// marked as an ES module.
func (l *packageLoader) module(pkg *names.Package, module string) *goja.Object {
	module = strings.ToLower(module)
	return l.loaded.once(pkg.Import+"/"+module, func() *goja.Object {
		if _, err := pkg.Members(module); err != nil {
			// The SDK may add a module that the table lacks, such as aws.config.
			if file, ok := sdkFile(pkg.Name + "/" + module); ok {
				return l.sdk.load(file)
			}
			if module == configModule && pkg == names.ByName(pkg.Name) {
				return l.vm.CreateObject(l.vm.NewDynamicObject(&packageConfig{l, pkg}))
			}
			l.boundary.refuse(err)
		}
		members := map[string]goja.Value{"__esModule": l.vm.ToValue(true)}
		exports := l.vm.CreateObject(l.vm.NewDynamicObject(&namespace{l, pkg, module, members}))
		members["default"] = exports
		return exports
	})
}

// moduleOfFile returns the module that holds one of the files of Pulumi's package, such as "s3" for "s3/bucket":
// editors often import a class from its own file. Any other path is returned as it is.
func moduleOfFile(pkg *names.Package, file string) string {
	if _, err := pkg.Members(file); err == nil {
		return file
	}
	if module, ok := strings.CutPrefix(file+"/", "types/enums/"); ok { // each module has its own enums too
		return cmp.Or(strings.TrimSuffix(module, "/"), pkg.Root)
	}
	folder, name := path.Split(strings.TrimSuffix(file, ".js"))
	module := cmp.Or(strings.TrimSuffix(folder, "/"), pkg.Root)
	members, err := pkg.Members(module)
	hasFile := func(m names.Member) bool { return m.Kind != names.KindModule && strings.EqualFold(m.Name, name) }
	if err == nil && name == "index" || slices.ContainsFunc(members, hasFile) {
		return module
	}
	return file
}

// derived returns the package "@cairn/provider/<name>".
func (l *packageLoader) derived(name string) *goja.Object {
	return l.loaded.once(names.DerivedPrefix+name, func() *goja.Object {
		if l.derive == nil {
			const advice = "list it under `providers:` in the project file"
			l.boundary.refuse(fmt.Errorf("%s%s is not available: %s", names.DerivedPrefix, name, advice))
		}
		pkg, err := l.derive(l.loop.Context(), name)
		l.boundary.refuse(err)
		return l.module(pkg, pkg.Root)
	})
}

// Get throws for a name that the package lacks, with the nearest ones, unless it is one that code probes objects for.
func (n *namespace) Get(name string) goja.Value {
	if value, ok := n.members[name]; ok {
		return value
	}
	if isProbe(name) {
		return nil
	}
	value, err := n.make(name)
	if err != nil {
		value = n.extra(name)
		if value == nil {
			n.loader.boundary.refuse(err)
		}
	}
	n.members[name] = value
	return value
}

func isProbe(name string) bool {
	probes := []string{"then", "toJSON", "toString", "valueOf", "constructor", "hasOwnProperty"}
	return strings.HasPrefix(name, "__") || slices.Contains(probes, name)
}

// extra returns what the SDK adds to the module by hand, or nil.
func (n *namespace) extra(name string) goja.Value {
	if n.pkg != names.ByName(n.pkg.Name) {
		return nil
	}
	if name == "types" && n.module == n.pkg.Root {
		types := n.loader.vm.Object(bindings{"enums": n.members["default"]})
		n.loader.boundary.refuseMembers(types, n.pkg.Name+".types", missingExports{"input output", onlyTypes})
		return types
	}
	// vault.config has classes as well as settings.
	if settings := (&packageConfig{n.loader, n.pkg}); n.module == configModule && settings.Has(name) {
		return settings.Get(name)
	}
	if name == configModule && n.module == n.pkg.Root {
		return n.loader.module(n.pkg, name)
	}
	if file, ok := sdkFile(n.pkg.Name + "/" + name); ok && n.module == "" {
		return n.loader.sdk.load(file)
	}
	if file, ok := sdkFile(n.pkg.Name + "/" + cmp.Or(n.module, "index")); ok {
		return n.loader.sdk.load(file).Get(name)
	}
	return nil
}

func (n *namespace) make(name string) (goja.Value, error) {
	l := n.loader
	member, err := n.pkg.Member(n.module, name)
	if plain, ok := strings.CutSuffix(name, "Output"); ok && err != nil {
		if function, err := n.pkg.Member(n.module, plain); err == nil && function.Kind == names.KindFunction {
			return n.generate("outputFunction", function.Token), nil
		}
	}
	switch {
	case err != nil:
		return nil, err
	case member.Kind == names.KindModule:
		return l.module(n.pkg, member.Token), nil
	case member.Kind == names.KindFunction:
		return n.generate("promiseFunction", member.Token), nil
	}
	entry, err := n.pkg.Entry(member.Token)
	switch {
	case err != nil:
		return nil, err
	case member.Kind == names.KindEnum:
		enum := l.vm.NewObject()
		for _, v := range entry.Values {
			l.vm.Define(enum, v.Name, l.vm.ToValue(v.Value))
		}
		return enum, nil
	case member.Kind == names.KindProvider:
		return n.class("providerClass", n.pkg.Name, entry), nil
	}
	return n.class("resourceClass", member.Token, entry), nil
}

func (n *namespace) generate(maker, token string) goja.Value {
	return n.loader.vm.Invoke(n.loader.sdk.load("pulumi/generated").Get(maker), n.loader.vm.ToValue(token))
}

func (n *namespace) class(maker, token string, entry *names.Entry) goja.Value {
	l := n.loader
	class := l.vm.Invoke(l.sdk.load("pulumi/generated").Get(maker), l.vm.ToValue(token), classFacts(l.vm, n.pkg, entry))
	prototype := class.ToObject(n.loader.vm.Runtime).Get("prototype").ToObject(n.loader.vm.Runtime)
	for _, name := range entry.Outputs() {
		n.loader.declarer.defineOutput(prototype, name)
	}
	return class
}

func (n *namespace) Has(name string) bool { return slices.Contains(n.Keys(), name) }

func (n *namespace) Keys() []string {
	members, _ := n.pkg.Members(n.module) // packageLoader.module has checked the module
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.Name
	}
	return keys
}

func (n *namespace) Set(name string, value goja.Value) bool {
	n.members[name] = value
	return true
}

func (*namespace) Delete(string) bool { return false }
