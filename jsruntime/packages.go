package jsruntime

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/providers/names"
)

// namespace is one module of a provider package. It makes each class and function when that is first read.
type namespace struct {
	run     *run
	pkg     *names.Package
	module  string
	members map[string]goja.Value
}

// packageModule returns a module of a provider package. The namespace is its prototype, because `import * as aws`
// copies own properties one by one and keeps the prototype as it is. Code from tsc would copy too, were it not
// marked as an ES module.
func (r *run) packageModule(pkg *names.Package, module string) *goja.Object {
	module = strings.ToLower(module)
	return r.once(pkg.Import+"/"+module, func() *goja.Object {
		if _, err := pkg.Members(module); err != nil {
			// The extras may have a module that the table lacks, such as aws.config.
			if file, ok := sdkFile(pkg.Name + "/" + module); ok {
				return r.sdk(file)
			}
			if module == configModule && pkg == names.ByName(pkg.Name) {
				return r.vm.CreateObject(r.vm.NewDynamicObject(&packageConfig{r, pkg}))
			}
			refuse(r, err)
		}
		members := map[string]goja.Value{"__esModule": r.vm.ToValue(true)}
		exports := r.vm.CreateObject(r.vm.NewDynamicObject(&namespace{r, pkg, module, members}))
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
	if err == nil && name == "index" || slices.ContainsFunc(members, func(m names.Member) bool {
		return m.Kind != names.KindModule && strings.EqualFold(m.Name, name)
	}) {
		return module
	}
	return file
}

func (r *run) derivedPackage(name string) *goja.Object {
	return r.once(names.DerivedPrefix+name, func() *goja.Object {
		if r.options.Derived == nil {
			refuse(r, fmt.Errorf("%s%s is not available: list it under `providers:` in the project file", names.DerivedPrefix, name))
		}
		pkg, err := r.options.Derived(r.ctx, name)
		refuse(r, err)
		return r.packageModule(pkg, pkg.Root)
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
		if value = n.extra(name); value == nil {
			refuse(n.run, err)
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
		types := n.run.object(bindings{"enums": n.members["default"]})
		refuseMembers(n.run, types, n.pkg.Name+".types", lack{"input output", onlyTypes})
		return types
	}
	// vault.config has classes as well as settings.
	if settings := (&packageConfig{n.run, n.pkg}); n.module == configModule && settings.Has(name) {
		return settings.Get(name)
	}
	if name == configModule && n.module == n.pkg.Root {
		return n.run.packageModule(n.pkg, name)
	}
	if file, ok := sdkFile(n.pkg.Name + "/" + name); ok && n.module == "" {
		return n.run.sdk(file)
	}
	if file, ok := sdkFile(n.pkg.Name + "/" + cmp.Or(n.module, "index")); ok {
		return n.run.sdk(file).Get(name)
	}
	return nil
}

func (n *namespace) make(name string) (goja.Value, error) {
	r := n.run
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
		return r.packageModule(n.pkg, member.Token), nil
	case member.Kind == names.KindFunction:
		return n.generate("promiseFunction", member.Token), nil
	}
	entry, err := n.pkg.Entry(member.Token)
	switch {
	case err != nil:
		return nil, err
	case member.Kind == names.KindEnum:
		enum := r.vm.NewObject()
		for _, v := range entry.Values {
			r.define(enum, v.Name, r.vm.ToValue(v.Value))
		}
		return enum, nil
	case member.Kind == names.KindProvider:
		return n.class("providerClass", n.pkg.Name, entry), nil
	}
	return n.class("resourceClass", member.Token, entry), nil
}

func (n *namespace) generate(maker, token string) goja.Value {
	return n.run.invoke(n.run.sdk("pulumi/generated").Get(maker), n.run.vm.ToValue(token))
}

func (n *namespace) class(maker, token string, entry *names.Entry) goja.Value {
	r := n.run
	class := r.invoke(r.sdk("pulumi/generated").Get(maker), r.vm.ToValue(token), classFacts(r, n.pkg, entry))
	prototype := class.ToObject(n.run.vm).Get("prototype").ToObject(n.run.vm)
	for _, name := range entry.Outputs() {
		n.run.defineOutput(prototype, name)
	}
	return class
}

func (n *namespace) Has(name string) bool { return slices.Contains(n.Keys(), name) }

func (n *namespace) Keys() []string {
	members, _ := n.pkg.Members(n.module) // packageModule has checked the module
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
