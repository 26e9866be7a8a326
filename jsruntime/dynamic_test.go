package jsruntime_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/jsruntime"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// notes is a provider of files. It closes over config, a function's result and another resource's output.
const notes = `import * as fs from "fs";
	const folder = new pulumi.Config().require("folder");
	const { suffix } = await pulumi.runtime.invoke("fake:index:echo", { suffix: ".txt" });
	const owner: any = new Thing("owner", { name: "ann" }).name;
	const path = (id: string) => folder + "/" + owner.get() + "-" + id + suffix;
	const write = (id: string, text: string) => { fs.mkdirSync(folder, { recursive: true }); fs.writeFileSync(path(id), text); return { key: id, text, size: text.length } };
	let token: string;
	const provider: pulumi.dynamic.ResourceProvider = {
		async configure({ config }) { token = config.require("token") },
		async check(_, news) { return news.text ? { inputs: news } : { failures: [{ property: "text", reason: "is empty" }] } },
		async diff(_, olds, news) { return { changes: olds.text !== news.text, replaces: olds.key === news.key ? [] : ["key"] } },
		async create({ key, text }) { await new Promise((resolve) => setTimeout(resolve, 1)); return { id: key, outs: write(key, text) } },
		async update(id, _, { text }) { return { outs: write(id, text) } },
		async read(id, props) { return fs.existsSync(path(id)) ? { id, props: { ...props, text: fs.readFileSync(path(id), "utf8") } } : {} },
		async delete(id) { console.log("deleting with", token, token.length); fs.unlinkSync(path(id)) },
	};
	class Note extends pulumi.dynamic.Resource {
		readonly size!: pulumi.Output<number>;
		constructor(key: string, text: string) { super(provider, "note", { key, text, owner, size: undefined }, { parent: new Group("notes") }) }
	}
`

// dynamicHost serves DynamicPackage with the stack's present Dynamic, and all else with the fake cloud.
type dynamicHost struct {
	providers.Host
	stack *stack
}

func (h dynamicHost) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	if setup.Package == jsruntime.DynamicPackage {
		return h.stack.options.Dynamic, nil
	}
	return h.Host.Open(ctx, setup)
}

// newDynamicStack returns a stack that makes a new Dynamic for each operation, with a history in memory.
func newDynamicStack(t *testing.T) *stack {
	s, history := newStack(t), map[string][]byte{}
	s.host = dynamicHost{s.cloud, s}
	s.options.Environ = []string{"PATH=" + os.Getenv("PATH")}
	s.prepare = func() {
		s.options.Dynamic = jsruntime.NewDynamic(jsruntime.DynamicOptions{
			Options: s.options, Project: "site", Config: s.config, Snapshot: s.fold.Snapshot(), Events: s.log,
			Keep: func(b *jsruntime.Bundle) error {
				s.mu.Lock()
				defer s.mu.Unlock()
				history[b.Digest()] = b.Bytes()
				return nil
			},
			Load: func(_ context.Context, digest string) (*jsruntime.Bundle, error) {
				s.mu.Lock()
				defer s.mu.Unlock()
				return jsruntime.ParseBundle(history[digest])
			},
		})
	}
	return s
}

func (s *stack) files() string {
	paths, _ := filepath.Glob(filepath.Join(s.options.Dir, "out", "*"))
	var found []string
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		found = append(found, filepath.Base(path)+"="+string(text))
	}
	return strings.Join(found, " ")
}

func (s *stack) drift() string {
	s.t.Helper()
	found, err := engine.Drift(s.t.Context(), s.engineStack(), plan.Scope{})
	if err != nil {
		s.t.Fatal(err)
	}
	for _, d := range found {
		if d.URN.Name() == "note" {
			return string(d.Status)
		}
	}
	return ""
}

func TestDynamicLifecycle(t *testing.T) {
	s := newDynamicStack(t)
	s.config = map[string]resource.Value{"site:folder": resource.String("out"), "site:token": resource.String("first-token").AsSecret()}
	s.program(notes + `export const size = new Note("a", "one").size`)
	wantEqual(t, steps(s.preview()), "create note, create owner")
	wantEqual(t, s.files(), "")
	wantJSON(t, s.up(), `{"size": 3}`)
	serial := s.fold.Snapshot().Serial
	s.up()
	wantEqual(t, s.fold.Snapshot().Serial, serial)

	s.program(notes + `export const size = new Note("a", "one").size // only the code differs`)
	wantEqual(t, steps(s.preview()), "")
	wantJSON(t, s.program(notes+`export const size = new Note("a", "three").size`).up(), `{"size": 5}`)
	s.program(notes + `new Note("b", "three")`)
	wantEqual(t, steps(s.preview()), "replace note")
	s.up()
	wantEqual(t, s.files(), "ann-b.txt=three")
	_, err := s.program(notes + `new Note("b", "")`).tryUp()
	wantText(t, fmt.Sprint(err), "text: is empty")

	// The code leaves the program, and the config that it read goes with it.
	s.program(``)
	s.config, s.logs = map[string]resource.Value{"site:token": resource.String("a-newer-token").AsSecret()}, nil
	wantEqual(t, s.drift(), string(plan.Clean))
	s.write("out/ann-b.txt", "edited")
	wantEqual(t, s.drift(), string(plan.Changed))
	s.up()
	wantEqual(t, s.files(), "")
	wantEqual(t, s.logs[len(s.logs)-1], "info: deleting with [secret] 13")
}

func dynamicProgram(create string) string {
	return "class R extends pulumi.dynamic.Resource {}; new R({ async create() {\n" + create + "\n} } as any, 'r', {});"
}

func TestDynamicFaults(t *testing.T) {
	for create, c := range map[string]struct {
		message string
		open    int
	}{
		`throw new Error("refused")`:      {"index.ts:2: refused", 0},
		`await new Promise(() => {})`:     {"never finished", 1},
		`return {}`:                       {"returned no id", 1},
		`return { id: "x", outs: [NaN] }`: {"NaN", 1},
		`(function f() { f() })()`:        {"nested more than", 1},
	} {
		s := newDynamicStack(t).program(dynamicProgram(create))
		_, err := s.tryUp()
		wantText(t, fmt.Sprint(err), c.message)
		wantEqual(t, len(s.fold.Snapshot().Open), c.open)
	}
}

func TestADynamicCreateHasItsTimeout(t *testing.T) {
	s := newDynamicStack(t).program(`class R extends pulumi.dynamic.Resource {};
		new R({ create: () => new Promise((resolve) => setTimeout(resolve, 1e6)) }, "r", {}, { customTimeouts: { create: "1ms" } })`)
	_, err := s.tryUp()
	wantText(t, fmt.Sprint(err), "deadline exceeded")
	wantEqual(t, len(s.fold.Snapshot().Open), 1)
}

func TestAnInterruptLetsADynamicCreateFinish(t *testing.T) {
	s := newDynamicStack(t).program(dynamicProgram(`console.log("creating");
		const { stdout } = await require("util").promisify(require("child_process").exec)("sleep 0.05; printf made");
		for (let i = 0; i < 1e5; i++);
		return { id: stdout }`))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	target := s.engineStack()
	target.Events = func(e event.Event) {
		if e.Kind == event.Log {
			cancel()
		}
	}
	if _, err := engine.Up(ctx, target, s, s, engine.Deploy{}); !errors.Is(err, engine.ErrStopped) {
		t.Fatal(err)
	}
	snapshot := s.fold.Snapshot()
	wantEqual(t, snapshot.Records[len(snapshot.Records)-1].ID.Text(), "made")
	wantEqual(t, len(snapshot.Open), 0)
}

func TestADynamicProviderThatCannotBeRebuiltSaysWhy(t *testing.T) {
	s := newDynamicStack(t)
	s.write("needed.txt", "")
	s.program(`require("fs").readFileSync("needed.txt");` + dynamicProgram(`return { id: "x" }`)).up()
	if err := os.Remove(filepath.Join(s.options.Dir, "needed.txt")); err != nil {
		t.Fatal(err)
	}
	_, err := s.program(``).tryUp()
	wantText(t, fmt.Sprint(err), "cairn state delete", "needed.txt")

	s.write("needed.txt", "")
	s.up()
}
