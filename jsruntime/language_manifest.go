package jsruntime

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/state/userfile"
)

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

	var asked, builtIn []string
	for _, name := range slices.Sorted(maps.Keys(ranges)) {
		version := language.BuiltInVersion(name)
		if version != nil && !language.AdmitsMajor(ranges[name], version.Major()) {
			asked = append(asked, name+" "+ranges[name])
			builtIn = append(builtIn, fmt.Sprintf("%s %d", name, version.Major()))
		}
	}
	if len(asked) == 0 {
		return ""
	}
	return fmt.Sprintf("%s asks for %s, but Cairn runs the program with the names and defaults of %s. "+
		"Check the program against Pulumi's migration guide and the preview for replaces, then change the version there",
		path, strings.Join(asked, " and "), strings.Join(builtIn, " and "))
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
