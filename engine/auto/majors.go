package auto

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/cairn/cairn/engine/component"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/userfile"
)

// Cairn has the names of one version of each of Pulumi's packages, whichever a project asks for. Between major versions
// those names, their shapes and their defaults change, so a program or a state from another is worth a warning.

// carriedVersion returns the version of an npm package that Cairn follows, or nil.
func carriedVersion(npmName string) *semver.Version {
	text := component.Version(strings.TrimPrefix(npmName, "@pulumi/"))
	if pkg, _ := names.ByImport(npmName); pkg != nil {
		text = pkg.SDK
	}
	version, _ := semver.NewVersion(text) // a package that Cairn lacks has none
	return version
}

// manifestWarning names the packages for which the package.json nearest to dir rules out the major version that Cairn
// follows. It returns "" if there are none.
func manifestWarning(dir string) string {
	path := nearestManifest(dir)
	var manifest struct{ Dependencies, DevDependencies map[string]string }
	data, err := userfile.ReadText(path, maxManifest)
	if err != nil || json.Unmarshal(data, &manifest) != nil {
		return "" // there is none, or the bundler says what is wrong with it
	}
	ranges := map[string]string{}
	maps.Copy(ranges, manifest.DevDependencies)
	maps.Copy(ranges, manifest.Dependencies)

	var asked, carried []string
	for _, name := range slices.Sorted(maps.Keys(ranges)) {
		if version := carriedVersion(name); version != nil && !admitsMajor(ranges[name], version.Major()) {
			asked = append(asked, name+" "+ranges[name])
			carried = append(carried, fmt.Sprintf("%s %d", name, version.Major()))
		}
	}
	if len(asked) == 0 {
		return ""
	}
	return fmt.Sprintf("%s asks for %s, but Cairn runs the program with the names and defaults of %s. "+
		"Check the program against Pulumi's migration guide and the preview for replaces, then change the version there",
		path, strings.Join(asked, " and "), strings.Join(carried, " and "))
}

const maxManifest = 16 << 20

func nearestManifest(dir string) string {
	for {
		path := filepath.Join(dir, "package.json")
		if _, err := os.Stat(path); err == nil || filepath.Dir(dir) == dir {
			return path
		}
		dir = filepath.Dir(dir)
	}
}

var versionInRange = regexp.MustCompile(`\d+(\.\d+){0,2}(-[\w.]+)?`)

// admitsMajor reports whether an npm range allows some version with a major number. One that is no range, such as
// "latest" or a path, may allow any.
func admitsMajor(npmRange string, major uint64) bool {
	constraints, err := semver.NewConstraint(npmRange)
	if err != nil {
		return true
	}
	// What a range allows of one major version starts at its first release, or at or just after one of the range's bounds.
	candidates := []semver.Version{*semver.New(major, 0, 0, "", "")}
	for _, text := range versionInRange.FindAllString(npmRange, -1) {
		if bound, err := semver.NewVersion(text); err == nil {
			candidates = append(candidates, *bound, bound.IncPatch(), bound.IncMinor())
		}
	}
	return slices.ContainsFunc(candidates, func(v semver.Version) bool {
		return v.Major() == major && constraints.Check(&v)
	})
}

// exportWarning is manifestWarning for the plugins that wrote one of Pulumi's exports, whose versions are by package.
func exportWarning(plugins map[string][]string) string {
	var used, carried []string
	for _, name := range slices.Sorted(maps.Keys(plugins)) {
		npmName := "@pulumi/" + name
		if pkg := names.ByName(name); pkg != nil {
			npmName = pkg.Import
		}
		version := carriedVersion(npmName)
		if version == nil {
			continue
		}
		other := slices.IndexFunc(plugins[name], func(text string) bool { return !admitsMajor(text, version.Major()) })
		if other >= 0 {
			used = append(used, npmName+" "+plugins[name][other])
			carried = append(carried, fmt.Sprintf("%s %d", npmName, version.Major()))
		}
	}
	if len(used) == 0 {
		return ""
	}
	return fmt.Sprintf("the export was written with %s, but Cairn has the names and defaults of %s. "+
		"Deploy the stack with that version in Pulumi and import it again, or check `cairn preview --refresh` for replaces",
		strings.Join(used, " and "), strings.Join(carried, " and "))
}
