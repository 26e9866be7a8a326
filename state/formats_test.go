package state

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
)

func formatAccess() *secrets.Access {
	return secrets.NewAccess(secrets.Options{Getenv: func(name string) string {
		return map[string]string{"CAIRN_PASSPHRASE": "format one"}[name]
	}})
}

// The stored stack has an import, a rotation of its key, and the log of a run that did not finish.
func TestFormat1StillOpens(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	check(t, txtar.Write(must(txtar.ParseFile("testdata/format1.txtar")), dir))
	r := rig{must(Open(ctx, FileURL(dir), Options{Secrets: formatAccess()})).Stack(dev), dir}
	key := r.Key(ctx, KeyFile{})

	imported, snapshot, err := r.Version(ctx, 1)
	check(t, err)
	want := everything()
	want.Lineage, want.Serial = snapshot.Lineage, 1
	want.Records[5].ProviderKind, want.Records[5].ProviderSource = "", "" // the first release stored neither
	same(t, must(OpenSnapshot(snapshot, key)), want)
	same(t, must(OpenValue(imported.Config, key)).Field("shop:token"), resource.String(planted).AsSecret())
	same(t, string(must(r.Artifact(ctx, imported.Bundle, key))), "program")

	want.Serial, want.Records, want.Open = 2, append(want.Records, secretRecord("new")), want.Open[1:]
	same(t, must(OpenSnapshot(r.lock(t).Snapshot(), key)), want)
	same(t, len(must(r.Audit(ctx))), 4)
}
