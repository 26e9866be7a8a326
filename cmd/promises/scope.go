package main

import (
	"go/token"
	"slices"
	"strings"
)

// This file is the table in docs/compatibility.md.

// promisedNames returns the names that are promised in their own right. The types that they mention are promised too.
func promisedNames(p packages) []string {
	names := strings.Fields(`
		engine.Program engine.Func engine.Monitor engine.Await
		engine.Goal engine.Alias engine.Call engine.Info engine.Result
		engine/notify.NewHook
		engine/environment.ParseRef engine/environment.ErrNotFound engine/environment.ErrChanged`)
	for _, path := range []string{"engine/auto", "engine/plan", "engine/event", "state/resource"} {
		if p[path] == nil {
			continue
		}
		for _, name := range p[path].Scope().Names() {
			if token.IsExported(name) {
				names = append(names, path+"."+name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return name == "state/resource.Keyset" || name == "state/resource.SecretTexts"
	})
}

func isPromisedField(owner, field string) bool {
	return owner != "engine/environment.Store" && owner+"."+field != "engine/auto.Options.Host"
}

// mayGainMethods names the interface that only Cairn implements. A new method in any other breaks whoever does.
const mayGainMethods = "engine.Monitor"
