package jsruntime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/spelling"
)

// nodeModules lists Node's own modules. The SDK has some; the rest are known so that they can fail by name.
const nodeModules = "assert async_hooks buffer child_process cluster console constants crypto dgram " +
	"diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process " +
	"querystring readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib"

// nodeModule returns the name of the Node module that an import path means, if it means one.
func nodeModule(path string) (string, bool) {
	name, prefixed := strings.CutPrefix(path, "node:")
	head, _, _ := strings.Cut(name, "/")
	// "buffer/" is the usual way to ask for the npm package of that name.
	return name, prefixed || !strings.HasSuffix(name, "/") && slices.Contains(strings.Fields(nodeModules), head)
}

// isProvided reports whether the runtime answers for an import path, so that it is never taken from node_modules.
func isProvided(path string) bool {
	_, node := nodeModule(path)
	return node || strings.HasPrefix(path, "@pulumi/") || strings.HasPrefix(path, "@pulumiverse/") ||
		strings.HasPrefix(path, "@cairn/")
}

// checkImport refuses a provided import that cannot work. A package may import a Node module that is missing, since
// packages often do so for features that the program never uses; that fails when it is used.
func checkImport(path string, byPackage bool) error {
	if _, ok := sdkFileFor(path); ok || strings.HasPrefix(path, names.DerivedPrefix) {
		return nil
	}
	if pkg, _ := names.ByImport(path); pkg != nil {
		return nil
	}
	if name, ok := nodeModule(path); ok {
		if byPackage {
			return nil
		}
		const advice = "run such work with @pulumi/command or child_process"
		return fmt.Errorf("the Node module %q is not available in Cairn; %s", name, advice)
	}
	return unavailablePackage(path)
}

// unavailablePackage explains why a package is not available, and what to use instead.
func unavailablePackage(path string) error {
	scope, rest, _ := strings.Cut(path, "/")
	name, _, _ := strings.Cut(rest, "/")
	pkg := scope + "/" + name
	if _, ok := sdkFileFor(pkg); ok {
		return fmt.Errorf("%s is not available in Cairn: it is not one of the parts of %s that Cairn has", path, pkg)
	}
	var why string
	switch name {
	case "docker", "docker-build":
		why = "Cairn does not build Docker images; build and push the image first, or with @pulumi/command"
	case "aws-native", "azure-native", "google-native":
		classic := strings.Replace(strings.TrimSuffix(name, "-native"), "google", "gcp", 1)
		why = "it is one of Pulumi's native providers; use @pulumi/" + classic
	case "kubernetes":
		why = "it is one of Pulumi's native providers; list hashicorp/kubernetes " +
			"under `providers:` in the project file and import " + names.DerivedPrefix + name
	case "aws-apigateway", "aws-static-website", "synced-folder", "kubernetesx", "cloud":
		why = "it is a component that needs Pulumi's own plugin; declare its resources directly"
	default:
		why = "if it has a Terraform provider, list that under `providers:` in the project file and import " +
			names.DerivedPrefix + name
		var known []string
		for _, p := range names.Packages() {
			known = append(known, p.Name)
		}
		if near := spelling.Nearest(name, known); len(near) > 0 {
			why = spelling.DidYouMean(names.ByName(near[0]).Import) + " Otherwise, " + why
		}
	}
	return fmt.Errorf("%s is not available in Cairn: %s", pkg, why)
}
