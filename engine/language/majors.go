package language

import (
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/cairn/cairn/providers/names"
)

// Cairn has the names of one version of each of Pulumi's packages, whichever a project asks for. Between major versions
// those names, their shapes and their defaults change, so a program or a state from another is worth a warning.

// BuiltInVersion returns the version of an npm package whose names Cairn has built in, or nil.
func BuiltInVersion(npmName string) *semver.Version {
	text := names.ComponentVersion(strings.TrimPrefix(npmName, "@pulumi/"))
	if pkg, _ := names.ByImport(npmName); pkg != nil {
		text = pkg.SDK
	}
	version, _ := semver.NewVersion(text) // a package that Cairn lacks has none
	return version
}

var versionInRange = regexp.MustCompile(`\d+(\.\d+){0,2}(-[\w.]+)?`)

// AdmitsMajor reports whether an npm range allows some version with a major number. One that is no range, such as
// "latest" or a path, may allow any.
func AdmitsMajor(npmRange string, major uint64) bool {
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
