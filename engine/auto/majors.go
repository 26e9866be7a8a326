package auto

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/providers/names"
)

// exportWarning names the plugins that wrote one of Pulumi's exports and had another major version than Cairn follows.
// It returns "" if there are none. Plugins has the versions by package.
func exportWarning(plugins map[string][]string) string {
	var used, carried []string
	for _, name := range slices.Sorted(maps.Keys(plugins)) {
		npmName := "@pulumi/" + name
		if pkg := names.ByName(name); pkg != nil {
			npmName = pkg.Import
		}
		version := language.CarriedVersion(npmName)
		if version == nil {
			continue
		}
		other := slices.IndexFunc(plugins[name], func(text string) bool {
			return !language.AdmitsMajor(text, version.Major())
		})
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
