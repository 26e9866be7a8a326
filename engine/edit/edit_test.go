package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// shop has a protected db below a group, and an app that uses the db.
func shop(region string) *state.Snapshot {
	urn := func(parent resource.URN, t resource.Type, name string) resource.URN {
		return resource.NewURN("dev", "shop", parent, t, name)
	}
	group := urn("", "shop:index:Group", "group")
	return &state.Snapshot{Records: []*resource.Record{
		{Instance: "root", URN: resource.RootURN("dev", "shop")},
		{Instance: "provider", URN: urn("", resource.ProviderType("x"), "default"), Custom: true,
			Object: resource.Object{Inputs: resource.From(map[string]any{"region": region})}},
		{Instance: "group", URN: group, Parent: "root"},
		{Instance: "db", URN: urn(group, "x:index:Db", "db"), Custom: true, Parent: "group", Provider: "provider", Protect: true},
		{Instance: "app", URN: urn("", "x:index:App", "app"), Custom: true, Parent: "root", Provider: "provider", Dependencies: []resource.Instance{"db"}},
	}}
}

func find(t *testing.T, s *state.Snapshot, name string) *resource.Record {
	t.Helper()
	record, err := edit.Find(s, name)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func apply(t *testing.T, s *state.Snapshot, entry state.Entry, err error) *state.Snapshot {
	t.Helper()
	fold := state.NewFold(s)
	if err != nil || fold.Apply(entry) != nil {
		t.Fatalf("the edit failed: %v", err)
	}
	return fold.Snapshot()
}

func names(s *state.Snapshot) string {
	var out []string
	for _, record := range s.Records {
		out = append(out, record.URN.Name())
	}
	return strings.Join(out, " ")
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestDelete(t *testing.T) {
	s := shop("east")
	db := find(t, s, "db")
	_, err := edit.Delete(s, []*resource.Record{db}, edit.DeleteOptions{Force: true})
	refused(t, err, "x:index:App::app")
	_, err = edit.Delete(s, []*resource.Record{db}, edit.DeleteOptions{Dependents: true})
	refused(t, err, "protected")
	entry, err := edit.Delete(s, []*resource.Record{db}, edit.DeleteOptions{Dependents: true, Force: true})
	if got := names(apply(t, s, entry, err)); got != "shop-dev default group" {
		t.Errorf("state has %s", got)
	}
}

func TestRenameKeepsEdgesAndCanMakeANameAmbiguous(t *testing.T) {
	s := shop("east")
	entry, err := edit.Rename(s, find(t, s, "db"), "app")
	s = apply(t, s, entry, err)
	_, err = edit.Find(s, "app")
	refused(t, err, "names 2 resources")
	if app := find(t, s, "urn:pulumi:dev::shop::x:index:App::app"); app.Dependencies[0] != "db" {
		t.Errorf("app depends on %v", app.Dependencies)
	}
}

func TestNoEditWhileAStepIsOpen(t *testing.T) {
	s := shop("east")
	s.Open = []state.Operation{{Action: state.Updating, Record: find(t, s, "db")}}
	_, err := edit.Protect(s, s.Records, false)
	refused(t, err, "cairn recover")
}

func TestMove(t *testing.T) {
	from, to := shop("east"), &state.Snapshot{}
	remove, add, err := edit.Move(from, to, []*resource.Record{find(t, from, "group")}, "data", "prod")
	from, to = apply(t, from, remove, err), apply(t, to, add, err)
	if names(from) != "shop-dev default app" || len(find(t, from, "app").Dependencies) > 0 ||
		names(to) != "data-prod group default db" {
		t.Errorf("the source has %s, and the destination %s", names(from), names(to))
	}
	if db := find(t, to, "db"); db.URN != "urn:pulumi:prod::data::shop:index:Group$x:index:Db::db" || !db.Protect {
		t.Errorf("db is now %+v", db)
	}

	elsewhere := shop("west")
	_, _, err = edit.Move(elsewhere, to, []*resource.Record{find(t, elsewhere, "app")}, "data", "prod")
	refused(t, err, "configured differently (region)")
}

func TestRehome(t *testing.T) {
	s, err := edit.Rehome(shop("east"), "store", "live")
	if err != nil || s.Records[0].URN != resource.RootURN("live", "store") ||
		s.Records[3].URN != "urn:pulumi:live::store::shop:index:Group$x:index:Db::db" {
		t.Errorf("got %s and %s, %v", s.Records[0].URN, s.Records[3].URN, err)
	}
}
