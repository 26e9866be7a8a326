package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
)

func single(in inputs, options ...option) script {
	return func(d declarer) { d.thing("a", in, options...) }
}

func TestProtect(t *testing.T) {
	grouped := func(zone int, options ...option) script {
		return func(d declarer) {
			d.thing("a", inputs{"zone": zone}, append(options, below(d.component("group", protected)))...)
		}
	}
	w := newWorld(t)
	w.seed(grouped(1))
	for name, program := range map[string]engine.Program{"replace": grouped(2), "delete": nothing, "destroy": nil} {
		if _, err := w.try(t.Context(), program, engine.Deploy{}); !errors.Is(err, engine.ErrProtected) {
			t.Errorf("%s gave %v", name, err)
		}
		w.wantCalls()
	}
	w.up(grouped(2, func(g *engine.Goal) { g.Protect = new(false) }), "create a", "delete a")
}

func TestProtectStopsAWholeCascade(t *testing.T) {
	program := func(zone int) script {
		return func(d declarer) {
			b := d.thing("b", inputs{"zoneOf": d.thing("a", inputs{"name": "x", "zone": zone})}, protected)
			d.thing("c", inputs{"zoneOf": b})
		}
	}
	w := newWorld(t)
	w.seed(program(1))
	_, err := w.try(t.Context(), program(2), engine.Deploy{})
	wantError(t, err, `would first delete fake.Thing "b"`, "protected")
	w.wantCalls()
}

func TestAliasesFollowAMoveAndThenTheParentsRename(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) { d.thing("web-db", nil) }))
	id := w.record("web-db").ID

	w.up(script(func(d declarer) {
		d.thing("web-db", nil, below(d.component("web")), formerly(engine.Alias{NoParent: true}))
	}))
	p := w.up(script(func(d declarer) {
		site := d.component("site", formerly(engine.Alias{Name: "web"}))
		d.thing("site-db", nil, below(site), formerly(engine.Alias{NoParent: true}))
	}))
	if !w.record("site-db").ID.Equal(id) || len(w.state.Records) != 4 || plan.Count(p.Changes)[plan.Same] != 3 || !p.HasChanges() {
		t.Errorf("the plan counts %v, and state has %d records", plan.Count(p.Changes), len(w.state.Records))
	}
}

func TestARenamedCasualtyIsOneChange(t *testing.T) {
	w := newWorld(t)
	w.seed(pair(inputs{"name": "x", "zone": 1}, "zoneOf"))
	p := w.up(script(func(d declarer) {
		d.thing("c", inputs{"zoneOf": d.thing("a", inputs{"name": "x", "zone": 2})}, formerly(engine.Alias{Name: "b"}))
	}), "delete b", "delete a", "create a", "create c")
	if replaces := plan.Count(p.Changes)[plan.Replace]; replaces != 2 {
		t.Errorf("the plan has %d replaces", replaces)
	}
}

func TestTwoResourcesCannotClaimOneRecord(t *testing.T) {
	w := newWorld(t)
	w.seed(single(nil))
	_, err := w.try(t.Context(), script(func(d declarer) {
		d.thing("b", nil, formerly(engine.Alias{Name: "a"}))
		d.thing("a", nil)
	}), engine.Deploy{})
	wantError(t, err, "both claim")
}

func TestALikelyRenameIsReported(t *testing.T) {
	w := newWorld(t)
	w.seed(single(inputs{"size": 3}))
	p := w.preview(script(func(d declarer) {
		d.thing("unrelated", inputs{"size": 4})
		d.thing("b", inputs{"size": 3})
	}), engine.Options{})
	if len(p.Renames) != 1 || p.Renames[0].To.Name() != "b" || p.Renames[0].Alias != `aliases: [{ name: "a" }]` {
		t.Errorf("renames: %+v", p.Renames)
	}
}

func TestIgnoreChangesAndReplaceOnChanges(t *testing.T) {
	tags := func(team, owner string) inputs { return inputs{"tags": map[string]any{"team": team, "owner": owner}} }
	options := func(g *engine.Goal) {
		g.IgnoreChanges = []resource.Path{resource.Keys("tags", "owner")}
		g.ReplaceOnChanges = []resource.Path{{resource.Key("tags"), resource.Any()}}
	}
	w := newWorld(t)
	w.seed(single(tags("web", "ann"), options))
	w.up(single(tags("web", "bob"), options))
	p := w.up(single(tags("shop", "bob"), options), "create a", "delete a")
	if reason := changeOf(t, p.Changes, "a").Reasons[0]; reason.Cause != plan.ByOption || reason.Path.String() != "tags.team" {
		t.Errorf("the reason is %+v", reason)
	}
}

func TestRetainOnDelete(t *testing.T) {
	retained := func(g *engine.Goal) { g.RetainOnDelete = new(true) }
	w := newWorld(t)
	w.seed(single(inputs{"zone": 1}, retained))
	w.up(single(inputs{"zone": 2}, retained), "create a")
	w.up(nil)
	if len(w.cloud.Objects()) != 2 || len(w.state.Records) != 0 {
		t.Errorf("%d objects and %d records are left", len(w.cloud.Objects()), len(w.state.Records))
	}
}

func TestDeletedWith(t *testing.T) {
	program := script(func(d declarer) {
		cluster := d.thing("cluster", nil)
		provider := d.provider("inside", inputs{"region": cluster})
		d.thing("pod", nil, using(provider), func(g *engine.Goal) { g.DeletedWith = cluster.URN })
	})
	w := newWorld(t)
	w.seed(program)
	w.up(script(func(d declarer) { d.thing("cluster", nil) }), "delete pod")

	w.seed(program)
	w.before["delete cluster"] = fail("in use")
	if _, err := w.try(t.Context(), nil, engine.Deploy{}); err == nil || w.record("pod") == nil || w.record("inside") == nil {
		t.Fatalf("destroy gave %v; the pod, which still exists, has the record %v", err, w.record("pod"))
	}
	clear(w.before)
	w.up(nil, "delete cluster")
	if len(w.state.Records) != 0 {
		t.Errorf("%d records are left", len(w.state.Records))
	}
}

func TestImportOption(t *testing.T) {
	importing := func(g *engine.Goal) { g.ImportID = "old-1" }
	w := newWorld(t)
	w.cloud.Put(fake.Object{ID: "old-1", Properties: resource.From(map[string]any{"name": "x", "zone": 1, "size": 1})})

	_, err := w.try(t.Context(), single(inputs{"name": "x", "zone": 2, "size": 1}, importing), engine.Deploy{})
	wantError(t, err, "zone is 1", "would replace")
	if p := w.up(single(inputs{"name": "x", "zone": 1, "size": 2}, importing), "update a"); changeOf(t, p.Changes, "a").Op != plan.Import {
		t.Errorf("the change is %+v", changeOf(t, p.Changes, "a"))
	}
	w.up(single(inputs{"name": "x", "zone": 1, "size": 2}, importing))

	_, err = engine.Import(t.Context(), w.stack(), engine.ImportSpec{Type: fake.Type, Name: "again", ID: "old-1"})
	wantError(t, err, `already in the stack, as fake.Thing "a"`)
}

func TestImportedInputsPlanNoChange(t *testing.T) {
	w := newWorld(t)
	w.cloud.Put(fake.Object{ID: "old-1", Properties: resource.From(map[string]any{"name": "x", "size": 1})})
	adoption, err := engine.Import(t.Context(), w.stack(), engine.ImportSpec{Type: fake.Type, Name: "a", ID: "old-1"})
	if err != nil {
		t.Fatal(err)
	}
	w.writing(func(j *journal) { _ = j.Append(adoption.Entry) })
	if p := w.up(single(nil, func(g *engine.Goal) { g.Inputs = adoption.Record.Inputs })); p.HasChanges() {
		t.Errorf("the preview counts %v", plan.Count(p.Changes))
	}
}

func TestAnExternalObjectIsReadAndNeverDeleted(t *testing.T) {
	w := newWorld(t)
	w.cloud.Put(fake.Object{ID: "theirs", Properties: resource.From(map[string]any{"size": 7})})
	w.up(script(func(d declarer) {
		read := d.thing("theirs", nil, func(g *engine.Goal) { g.ReadID = resource.String("theirs") })
		d.thing("ours", inputs{"size": read.Outputs.Field("size")})
	}), "create ours")
	if size := w.record("ours").Outputs.Field("size").Text(); size != "7" {
		t.Errorf("the size is %q", size)
	}
	w.up(nil, "delete ours")
}

func TestProviderConfiguration(t *testing.T) {
	program := func(region, token string) script {
		return func(d declarer) {
			provider := d.provider("p", inputs{"region": region, "token": token})
			group := d.component("group", func(g *engine.Goal) { g.Providers = []resource.URN{provider.URN} })
			d.thing("a", nil, below(group))
		}
	}
	w := newWorld(t)
	w.seed(program("east", "one"))
	w.up(program("east", "two"))
	p := w.up(program("west", "two"), "create a", "delete a")
	if objects := w.cloud.Objects(); len(objects) != 1 || objects[0].Region != "west" {
		t.Errorf("the cloud has %+v: the old object must be deleted where it was made", objects)
	}
	if reason := changeOf(t, p.Changes, "a").Reasons[0]; reason.Cause != plan.ByProvider || reason.Path.String() != "region" {
		t.Errorf("the reason is %+v", reason)
	}
}

func TestProviderConfigurationUnknownInThePreview(t *testing.T) {
	program := func(zone int) script {
		return func(d declarer) {
			cluster := d.thing("cluster", inputs{"name": "c", "zone": zone})
			d.thing("pod", inputs{"size": 1}, using(d.provider("inside", inputs{"region": cluster})))
		}
	}
	w := newWorld(t)
	w.up(program(1), "create cluster", "create pod")
	w.up(program(2), "delete pod", "delete cluster", "create cluster", "create pod")
}

func TestDestroyUsesRotatedCredentialsButNotANewRegion(t *testing.T) {
	for region, want := range map[string]string{"east": "new", "west": "old"} {
		w := newWorld(t)
		w.config = map[string]resource.Value{"fake:region": resource.String("east"), "fake:token": resource.String("old")}
		w.seed(single(nil))
		w.config = map[string]resource.Value{"fake:region": resource.String(region), "fake:token": resource.String("new")}
		var used string
		w.cloud.Before = func(call fake.Call) error { used = call.Config.Field("token").Text(); return nil }
		w.up(nil, "delete a")
		if used != want || len(w.cloud.Objects()) > 0 {
			t.Errorf("with the region %s, destroy used the %s token and left %v", region, used, w.cloud.Objects())
		}
	}
}

func TestTimeoutsAreRecordedForTheDelete(t *testing.T) {
	w := newWorld(t)
	w.seed(single(nil))
	w.up(single(nil, func(g *engine.Goal) { g.Timeouts.Delete = time.Hour }))
	if w.record("a").Timeouts.Delete != time.Hour {
		t.Errorf("the record has %+v", w.record("a").Timeouts)
	}
}
