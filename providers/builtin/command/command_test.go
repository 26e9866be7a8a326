//go:build unix

package command

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

type args = map[string]any

const urn = resource.URN("urn:pulumi:dev::test::" + names.CommandType + "::task")

func open(t *testing.T) (providers.Provider, string) {
	dir := t.TempDir()
	p := New(dir, []string{"PATH=" + os.Getenv("PATH"), "WHO=cairn"}, nil)
	t.Cleanup(func() { _ = p.Close() })
	return p, dir
}

func plan(t *testing.T, p providers.Provider, prior *resource.Object, inputs args) *providers.Proposal {
	t.Helper()
	proposal, err := p.Plan(t.Context(), providers.PlanRequest{URN: urn, Inputs: resource.From(inputs), Prior: prior})
	if err != nil {
		t.Fatal(err)
	}
	return proposal
}

func apply(t *testing.T, p providers.Provider, prior *resource.Object, inputs args) *resource.Object {
	t.Helper()
	object, err := p.Apply(t.Context(), providers.ApplyRequest{URN: urn, Prior: prior, Proposal: plan(t, p, prior, inputs)})
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func TestLifecycle(t *testing.T) {
	p, dir := open(t)
	inputs := args{
		"create": `echo "made by $WHO: $(cat) $N"; echo note >&2`, "update": `echo "$PULUMI_COMMAND_STDOUT, then $N"`,
		"delete": `echo "$PULUMI_COMMAND_STDOUT" > deleted`, "stdin": "input", "environment": args{"N": 1}, "triggers": []any{"a"},
	}
	made := apply(t, p, nil, inputs)
	if out := made.Outputs; out.Field("stdout").Text() != "made by cairn: input 1" || out.Field("stderr").Text() != "note" {
		t.Errorf("create gave %v", out)
	}
	if again := plan(t, p, made, inputs); again.Changed || !again.Unchanged.Outputs.Equal(made.Outputs) {
		t.Errorf("a second plan is %+v", again)
	}

	inputs["environment"] = args{"N": "2"}
	if update := plan(t, p, made, inputs); update.Replace != nil || !update.After.Field("stdout").IsUnknown() {
		t.Errorf("an update plans %+v", update)
	}
	updated := apply(t, p, made, inputs)
	inputs["triggers"] = []any{"b"}
	if replace := plan(t, p, updated, inputs); len(replace.Replace) != 1 || replace.Distinct || !updated.ID.Equal(made.ID) {
		t.Errorf("a new trigger plans %+v", replace)
	}

	if err := p.Delete(t.Context(), providers.ObjectRequest{URN: urn, Object: *updated}); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(filepath.Join(dir, "deleted")); string(data) != "made by cairn: input 1, then 2\n" {
		t.Errorf("delete saw %q", data)
	}
}

func TestRunCollectsFiles(t *testing.T) {
	p, dir := open(t)
	if err := os.Mkdir(filepath.Join(dir, "sub"), 0o755); err != nil {
		t.Fatal(err)
	}
	result, err := p.Invoke(t.Context(), names.CommandRun, resource.From(args{
		"command": "mkdir -p src/deep; touch src/deep/a.js src/secret.js src/b.txt", "dir": "sub", "interpreter": []any{"sh", "-ec"},
		"assetPaths": []any{"src/**.js", "!**secret.*"}, "archivePaths": []any{"src/*.txt"},
	}))
	var found []string
	for name, file := range result.Field("assets").Fields() {
		found = append(found, name, file.Field("path").Text())
	}
	if archive := result.Field("archive"); err != nil || !slices.Equal(found, []string{"src/deep/a.js", "sub/src/deep/a.js"}) ||
		!archive.IsArchive() || !archive.Field("assets").Field("src/b.txt").IsAsset() {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestSecretsStayOutOfOutputAndErrors(t *testing.T) {
	p, _ := open(t)
	secret := resource.String("hunter2").AsSecret()
	if made := apply(t, p, nil, args{"create": "tr a-z A-Z", "stdin": secret}); !made.Outputs.Field("stdout").IsSecret() {
		t.Errorf("got %v", made.Outputs)
	}
	for logging, shown := range map[any]bool{nil: false, "none": false, "stderr": false, "stdout": true} {
		_, err := p.Invoke(t.Context(), names.CommandRun, resource.From(args{"command": "tr a-z A-Z; exit 3", "stdin": secret, "logging": logging}))
		if err == nil || !strings.Contains(err.Error(), "exit status 3") || strings.Contains(err.Error(), "HUNTER2") != shown {
			t.Errorf("with logging %v: %v", logging, err)
		}
	}
}

func TestFailures(t *testing.T) {
	p, _ := open(t)
	for want, inputs := range map[string]args{
		"exit status 1\nstderr:\nno luck": {"command": "echo no luck >&2; false"},
		"more than 16 MiB":                {"command": "yes", "logging": "none"},
		"did you mean command":            {"comand": "true"},
		"environment.A must be a string":  {"command": "true", "environment": args{"A": []any{}}},
		"path pattern":                    {"command": "true", "assetPaths": []any{"["}},
		"missing":                         {"command": "true", "dir": "missing"},
	} {
		if _, err := p.Invoke(t.Context(), names.CommandRun, resource.From(inputs)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := p.Apply(t.Context(), providers.ApplyRequest{URN: urn, Proposal: plan(t, p, nil, args{"create": "sleep 600"}), Timeout: time.Millisecond})
	if err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("got %v", err)
	}
	if _, err := p.Find(t.Context(), urn, resource.Null()); !errors.Is(err, providers.ErrNoIdentity) {
		t.Errorf("an interrupted command was settled without the operator: %v", err)
	}
}

func TestStopEndsACommandsChildren(t *testing.T) {
	p, dir := open(t)
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() {
		_, err := p.Invoke(t.Context(), names.CommandRun, resource.From(args{"command": "sleep 600 > pipe & wait"}))
		done <- err
	}()
	// Opening returns once the child holds the pipe, and reading once it has died.
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if err := errors.Join(p.Stop(t.Context()), held.SetReadDeadline(time.Now().Add(time.Minute))); err != nil && !errors.Is(err, os.ErrNoDeadline) {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(held); err != nil {
		t.Errorf("the child outlived the stop: %v", err)
	}
	if err := <-done; !errors.Is(err, providers.ErrOutcomeUnknown) {
		t.Errorf("got %v", err)
	}
}
