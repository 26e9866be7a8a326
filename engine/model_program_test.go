package engine_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
)

const plantedSecret = "hunter2-planted"

type declKind int

const (
	thingDecl declKind = iota
	componentDecl
	providerDecl
	externalDecl
)

// decl is one resource of a drawn program. It refers to others by id, which starts at 1; a reference to a decl
// that does not come earlier in the program is ignored, so reordering a program turns edges round.
type decl struct {
	id      int
	kind    declKind
	name    string
	aliases []engine.Alias
	// literals and refs are inputs; a ref takes the id or revision of another decl.
	literals map[string]resource.Value
	refs     map[string]int

	parent, provider, dependsOn, deletedWith int
	// within is the decl in whose id's apply callback this one is declared.
	within                          int
	protect, retain, deleteFirst    *bool
	ignoreChanges, replaceOnChanges []resource.Path
	// foreign is the id of an object to import or read.
	foreign string
}

func (d decl) String() string {
	flag := func(b *bool) any {
		if b == nil {
			return "-"
		}
		return *b
	}
	return fmt.Sprintf("%d kind=%d %s %v refs=%v parent=%d provider=%d on=%d with=%d within=%d protect=%v retain=%v first=%v ignore=%v roc=%v foreign=%q aliases=%v",
		d.id, d.kind, d.name, d.literals, d.refs, d.parent, d.provider, d.dependsOn, d.deletedWith, d.within,
		flag(d.protect), flag(d.retain), flag(d.deleteFirst), d.ignoreChanges, d.replaceOnChanges, d.foreign, d.aliases)
}

// drawn is a program that declares its resources concurrently, each as soon as what it uses has been answered.
type drawn struct {
	decls []decl
	// throwAt, if positive, is how many decls run before the program fails.
	throwAt int

	mu    sync.Mutex
	goals map[resource.URN]engine.Goal
}

var errThrown = errors.New("the program threw")

type answer struct {
	decl    decl
	done    chan struct{}
	result  engine.Result
	inApply bool
	skipped bool
}

func (p *drawn) Run(_ context.Context, m engine.Monitor) error {
	p.goals = map[resource.URN]engine.Goal{}
	earlier := map[int]*answer{}
	var running sync.WaitGroup
	defer running.Wait()
	for i, d := range p.decls {
		if p.throwAt > 0 && i == p.throwAt-1 {
			return errThrown
		}
		a, visible := &answer{decl: d, done: make(chan struct{})}, maps.Clone(earlier)
		earlier[d.id] = a
		running.Go(func() {
			defer close(a.done)
			goal := a.goal(m, visible)
			if !a.skipped {
				p.mu.Lock()
				p.goals[resource.NewURN("dev", "shop", goal.Parent, goal.Type, goal.Name)] = goal
				p.mu.Unlock()
				a.result = engine.Await(m, goal)
			}
		})
	}
	if p.throwAt > 0 {
		return errThrown
	}
	return nil
}

func (a *answer) goal(m engine.Monitor, earlier map[int]*answer) engine.Goal {
	await := func(id int, kinds ...declKind) engine.Result {
		other := earlier[id]
		if other == nil || !slices.Contains(kinds, other.decl.kind) {
			return engine.Result{}
		}
		<-other.done
		a.skipped, a.inApply = a.skipped || other.skipped, a.inApply || other.inApply
		return other.result
	}
	d := a.decl
	goal := engine.Goal{
		Type: fake.Type, Name: d.name, Custom: true, Aliases: d.aliases, Inputs: resource.Map(d.literals),
		Parent:      await(d.parent, componentDecl, thingDecl).URN,
		Provider:    await(d.provider, providerDecl).URN,
		DeletedWith: await(d.deletedWith, thingDecl).URN,
		Protect:     d.protect, RetainOnDelete: d.retain, DeleteBeforeReplace: d.deleteFirst,
		IgnoreChanges: d.ignoreChanges, ReplaceOnChanges: d.replaceOnChanges,
		PropertyDependencies: map[string][]resource.URN{},
	}
	if on := await(d.dependsOn, thingDecl, componentDecl, externalDecl).URN; on != "" {
		goal.DependsOn = []resource.URN{on}
		for id, other := range earlier {
			if other.decl.parent == d.dependsOn {
				await(id, other.decl.kind)
			}
		}
	}
	for key, id := range d.refs {
		if from := await(id, thingDecl, externalDecl); from.URN != "" {
			value := from.ID
			if key == "version" {
				value, _ = from.Outputs.Get(resource.Keys("revision"))
			}
			goal.Inputs, goal.PropertyDependencies[key] = goal.Inputs.With(key, value), []resource.URN{from.URN}
		}
	}
	if on := await(d.within, thingDecl); on.URN != "" {
		a.inApply = true
		if on.ID.IsUnknown() {
			a.skipped = true
			m.SkippedCallback()
		}
	}
	goal.InApply = a.inApply

	switch d.kind {
	case thingDecl:
		goal.ImportID = d.foreign
	case componentDecl:
		goal.Type, goal.Custom = "shop:index:Group", false
	case providerDecl:
		goal.Type = resource.ProviderType("fake")
	case externalDecl:
		goal.ReadID, goal.Inputs, goal.PropertyDependencies = resource.String(d.foreign), resource.Null(), nil
	}
	return goal
}

// author draws programs and edits to them.
type author struct {
	*rand.Rand
	decls  []decl
	serial int
	// plant makes an object outside the stack, and returns its id.
	plant func(properties resource.Value) string
}

func (a *author) chance(percent int) bool { return a.IntN(100) < percent }

func (a *author) fresh(prefix string) string {
	a.serial++
	return fmt.Sprint(prefix, a.serial)
}

func (a *author) other() int {
	if len(a.decls) == 0 {
		return 0
	}
	return a.decls[a.IntN(len(a.decls))].id
}

func (a *author) maybe() *bool { return []*bool{nil, new(true), new(false)}[a.IntN(3)] }

func (a *author) add() {
	d := decl{name: a.fresh("r"), refs: map[string]int{}}
	d.id = a.serial
	d.literals = map[string]resource.Value{"label": resource.Int(int64(d.id))}
	switch n := a.IntN(100); {
	case n < 12:
		d.kind = componentDecl
	case n < 20:
		d.kind, d.literals["region"] = providerDecl, resource.String("home")
	case n < 24:
		d.kind, d.foreign = externalDecl, a.plant(resource.Map(nil))
	case n < 30:
		d.literals["name"] = resource.String(a.fresh("name"))
		d.foreign = a.plant(resource.Map(d.literals))
	case n < 45:
		d.literals["name"] = resource.String(a.fresh("name"))
	case n < 60:
		d.literals["name"], d.literals["adopts"] = resource.String(a.fresh("name")), resource.Bool(true)
	case n < 75:
		d.literals["anonymous"] = resource.Bool(true)
	}
	if d.kind == thingDecl && d.foreign == "" && a.chance(20) {
		d.literals["global"] = resource.Bool(true)
	}
	d.literals["generate"] = resource.Bool(a.chance(10))
	for range a.IntN(5) {
		a.change(&d)
	}
	a.decls = append(a.decls, d)
}

// change edits one decl in place.
func (a *author) change(d *decl) {
	d.literals, d.refs = maps.Clone(d.literals), maps.Clone(d.refs)
	paths := func() []resource.Path {
		return [][]resource.Path{nil, {resource.Keys("size")}, {resource.Keys("zone")}, {resource.Keys("zoneOf")}, {resource.Keys("link")}}[a.IntN(5)]
	}
	switch a.IntN(24) {
	case 0, 1, 2:
		d.literals["size"] = resource.Int(int64(a.IntN(3)))
	case 3, 4, 5:
		d.literals["zone"] = resource.Int(int64(a.IntN(3)))
	case 6:
		d.literals["token"] = resource.String(plantedSecret + a.fresh("")).AsSecret()
	case 7, 8, 9, 10:
		d.refs["zoneOf"] = a.other()
	case 11, 12:
		d.refs[[]string{"link", "version"}[a.IntN(2)]] = a.other()
	case 13:
		clear(d.refs)
	case 14:
		d.dependsOn = a.other()
	case 15:
		d.parent = a.other()
	case 16:
		d.provider = a.other()
	case 17:
		// What goes with a host is a fact about an object, which two records of one object could not disagree on.
		if !d.literals["adopts"].IsTrue() {
			d.deletedWith = a.other()
		}
	case 18:
		d.within = a.other()
	case 19:
		d.protect = a.maybe()
	case 20:
		d.retain = a.maybe()
	case 21:
		d.deleteFirst = a.maybe()
	case 22:
		d.ignoreChanges, d.replaceOnChanges = paths(), paths()
	case 23:
		if d.kind == providerDecl && a.chance(50) {
			d.refs["region"] = a.other()
		} else if d.kind == providerDecl {
			d.literals["region"] = resource.String(a.fresh("region"))
		}
	}
}

// edit makes one change to the program. urnOf gives a decl's URN as last deployed, for aliases.
func (a *author) edit(urnOf func(name string) resource.URN) {
	if len(a.decls) == 0 || a.chance(15) {
		a.add()
		return
	}
	a.decls = slices.Clone(a.decls)
	at := a.IntN(len(a.decls))
	d := &a.decls[at]
	old := urnOf(d.name)
	switch n := a.IntN(100); {
	case n < 12:
		a.decls = slices.Delete(a.decls, at, at+1)
	case n < 22:
		with := a.IntN(len(a.decls))
		a.decls[at], a.decls[with] = a.decls[with], a.decls[at]
	case n < 34:
		d.name = a.fresh("r")
		if a.chance(30) {
			d.parent = a.other()
		}
		if old != "" && a.chance(70) {
			d.aliases = append(slices.Clip(d.aliases), engine.Alias{URN: old})
		}
	case n < 37 && d.kind == externalDecl:
		d.kind = thingDecl
	case n < 37 && d.kind == thingDecl:
		d.kind, d.foreign = externalDecl, a.plant(resource.Map(nil))
	default:
		a.change(d)
	}
}
