package testbed

import (
	"os"
	"path/filepath"
	"testing"
)

// NodeModules returns a node_modules folder that holds the named npm packages.
func NodeModules(t testing.TB, names ...string) string {
	t.Helper()
	dir := filepath.Join(os.Getenv("CAIRN_TESTBED"), "node", "node_modules")
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name, "package.json")); err != nil {
			Missing(t, name)
		}
	}
	return dir
}
