package environment_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

type fixture struct {
	*testing.T
	*environment.Store
	dir   string
	calls int
}

func accessOf(identity string) *secrets.Access {
	return secrets.NewAccess(secrets.Options{Getenv: func(name string) string {
		return map[string]string{"CAIRN_IDENTITY": identity}[name]
	}})
}

// newFixture makes environments from pairs of name and definition.
func newFixture(t *testing.T, pairs ...string) *fixture {
	f := &fixture{T: t, dir: t.TempDir()}
	backend, err := state.Open(t.Context(), state.FileURL(f.dir), state.Options{})
	f.must(err)
	f.Store = &environment.Store{Documents: backend.Documents(), Access: accessOf(secrets.NewIdentity()), Sources: map[string]environment.Source{
		"echo": func(_ context.Context, inputs resource.Value) (resource.Value, error) {
			f.calls++
			if !inputs.Field("fail").IsNull() {
				return inputs, fmt.Errorf("refused %s", inputs.Field("fail").Text())
			}
			return inputs, nil
		},
	}}
	for i := 0; i < len(pairs); i += 2 {
		f.must(f.Create(t.Context(), pairs[i], pairs[i+1]))
	}
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) open(name string, reveal bool) *environment.Opened {
	f.Helper()
	ref, err := environment.ParseRef(name)
	f.must(err)
	opened, err := f.Open(f.Context(), ref, reveal)
	f.must(err)
	return opened
}

func (f *fixture) equal(got any, want string) {
	f.Helper()
	if fmt.Sprint(got) != want {
		f.Errorf("got  %v\nwant %s", got, want)
	}
}

func path(text string) resource.Path {
	p, _ := resource.ParsePath(text)
	return p
}

const base = `values:
  db:
    host: db.test
    port: 5432
    password:
      fn::secret: hunter${22
  outside:
    fn::open::echo: {token: from-outside}
`

const prod = `imports:
  - base
  - team/extra: {merge: false}
values:
  db:
    host: prod.${imports.base.db.host}
    url: postgres://${db.host}:${db.port}
  pulumiConfig:
    token: ${outside.token}
    password: ${db.password}
    account: ${imports["team/extra"].account}
  environmentVariables:
    NAME: ${context.currentEnvironment.name}
    DSN: ${db.url}?password=${db.password}
`

func layered(t *testing.T) *fixture {
	return newFixture(t, "base", base, "team/extra", "\uFEFFvalues:\r\n  account: 012345678912\r\n", "prod", prod)
}

func TestImportsMergeAndInterpolate(t *testing.T) {
	f := layered(t)
	opened := f.open("default/PROD", true)
	f.equal(opened.Values.Field("db"), `{"host":"prod.db.test","password":"[secret]","port":5432,"url":"postgres://prod.db.test:5432"}`)
	f.equal(opened.Values.Field("pulumiConfig").Reveal(), `{"account":"012345678912","password":"hunter${22","token":"from-outside"}`)
	f.equal(opened.Values.Field("account"), "null")
	environ, err := opened.Environ(nil)
	f.must(err)
	f.equal(environ, "[DSN=postgres://prod.db.test:5432?password=hunter${22 NAME=prod]")
	f.equal(f.calls, "1")
}

func TestBrowsingNeedsNoKeyAndSaysWhereValuesComeFrom(t *testing.T) {
	f := layered(t)
	f.Access = accessOf(secrets.NewIdentity())
	opened := f.open("prod", false)
	f.equal(opened.Values.Field("pulumiConfig"), `{"account":"012345678912","password":"[secret]","token":"[secret]"}`)
	for at, want := range map[string]string{
		"pulumiConfig.token": "prod:9 ← base:8 ← echo", "pulumiConfig.account": "prod:11 ← team/extra:2",
		"db.port": "base:4", "db.host": "prod:6", "db.absent": "",
	} {
		f.equal(opened.Origin(path(at)), want)
	}
	if _, err := f.Open(t.Context(), environment.Ref{Name: "prod"}, true); !errors.Is(err, secrets.ErrNoKey) || f.calls > 0 {
		t.Errorf("a stranger's open gave %v after %d calls", err, f.calls)
	}
}

func TestSecretsAreSealedAndShared(t *testing.T) {
	f := layered(t)
	f.must(f.Set(t.Context(), "base", path("list[0]"), resource.String("swordfish").AsSecret()))
	f.must(filepath.WalkDir(f.dir, func(name string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(name); strings.Contains(string(data), "hunter") || strings.Contains(string(data), "swordfish") {
			t.Errorf("%s holds a secret in clear", name)
		}
		return err
	}))
	owner, teammate := f.Access, secrets.NewIdentity()
	public, _ := secrets.PublicKeyOf(teammate)
	f.must(f.Share(t.Context(), "base", secrets.Recipient{Name: "ci", Address: public}))
	f.Access = accessOf(teammate)
	f.equal(f.open("base", true).Values.Field("list").Reveal(), `["swordfish"]`)
	f.Access = owner
	f.must(f.Unshare(t.Context(), "base", "ci"))
	f.equal(f.open("base@1", true).Values.Field("db").Field("password").Text(), "hunter${22")
	f.Access = accessOf(teammate)
	if _, err := f.Open(t.Context(), environment.Ref{Name: "base"}, true); !errors.Is(err, secrets.ErrNoKey) {
		t.Errorf("a removed recipient's open gave %v", err)
	}
}

func TestFaultsAreNamedAndNotSaved(t *testing.T) {
	f := layered(t)
	doubling := "values:\n  v0: aaaaaaaa\n"
	for i := range 40 {
		doubling += fmt.Sprintf("  v%d: ${v%d}${v%[2]d}\n", i+1, i)
	}
	for definition, want := range map[string]string{
		"imports: [prod]":                                  "prod:2: these import each other in a cycle: base → prod → base",
		"imports: [prodd]":                                 `base:1: the backend has no environment "prodd"; did you mean prod?`,
		"values:\n  a: ${b.c}\n  b: {c: \"${a}\"}":         "cycle: b.c → a → b.c",
		"values:\n  db: {host: h}\n  a: ${db.hots}":        `base:3: db has no key "hots"`,
		"imports:\n  - prod: {merge: no}":                  "base:2: merge is true or false",
		"value: {}":                                        "did you mean values?",
		"values:\n  pulumiconfig: {}":                      `did you mean "pulumiConfig"?`,
		"values:\n  a:\n    fn::open::nowhere: {}":         `base:3: Cairn has no source "nowhere"`,
		"values:\n  a:\n    fn::secret: ${b}":              "base:3: fn::secret takes the secret's own text",
		"values:\n  a:\n    fn::secret: {ciphertext: abc}": "not sealed for this environment",
		"values:\n  environmentVariables:\n    A: [1]":     "base:3: A is a list",
		"values:\n\ta: 1":                                  "base:2:",
		doubling:                                           "past the limit",
	} {
		if err := f.Write(t.Context(), "base", definition, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s\ngave %v\nwant %s", definition, err, want)
		}
	}
	revision, err := f.Read(t.Context(), environment.Ref{Name: "base"})
	f.must(err)
	f.equal(revision.Number, "1")
	f.equal(f.Remove(t.Context(), "base"), "prod imports base; remove that import first")
}

func TestASourcesErrorShowsNoSecret(t *testing.T) {
	f := newFixture(t, "a", "values:\n  b:\n    fn::open::echo:\n      fail: {fn::secret: hunter22}\n")
	_, err := f.Open(t.Context(), environment.Ref{Name: "a"}, true)
	f.equal(err, "a:3: echo: refused [secret]")
}

func TestEditsAtOnceAllSurviveAndKeepComments(t *testing.T) {
	f := newFixture(t, "a", "# Shared settings.\n\nvalues:\n  z: 1 # why\n  gone: 2\n")
	var edits sync.WaitGroup
	for i := range 8 {
		edits.Go(func() {
			if err := f.Set(t.Context(), "a", path(fmt.Sprint("set.k", i)), resource.String("x").AsSecret()); err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()
	f.must(f.Unset(t.Context(), "a", path("gone")))
	f.equal(f.open("a", true).Values.Field("set").Len(), "8")
	revision, _ := f.Read(t.Context(), environment.Ref{Name: "a"})
	if !strings.HasPrefix(revision.Definition, "# Shared settings.\n\nvalues:\n  z: 1 # why\n  set:\n") {
		t.Error(revision.Definition)
	}
	if err := f.Write(t.Context(), "a", "values: {}", 1); !errors.Is(err, environment.ErrChanged) {
		t.Errorf("a stale edit gave %v", err)
	}
}

func TestRevealsAndChangesAreAudited(t *testing.T) {
	f := newFixture(t, "team", "values: {token: {fn::secret: hunter22}}", "team/plain", "values: {a: 1}", "prod", "imports: [team, team/plain]")
	f.open("prod", false)
	f.open("prod", true)
	mate, err := secrets.PublicKeyOf(secrets.NewIdentity())
	f.must(errors.Join(err, f.Share(f.Context(), "team", secrets.Recipient{Address: mate}), f.Unshare(f.Context(), "team", mate)))
	f.must(f.Remove(f.Context(), "prod"))
	for name, want := range map[string][]string{
		"team":       {"edit revision 1", "reveal opened prod", "share " + mate, "unshare " + mate},
		"team/plain": {"edit revision 1"},
		"prod":       {"edit revision 1", "remove ", "reveal opened prod"},
	} {
		events, err := f.Audit(f.Context(), name)
		f.must(err)
		var got []string
		for _, e := range events {
			got = append(got, e.Action+" "+e.Detail)
		}
		slices.Sort(got)
		f.equal(got, fmt.Sprint(want))
	}
}

func TestNoSecretIsShownWithoutTheAuditLog(t *testing.T) {
	f := newFixture(t, "team", "values: {token: {fn::secret: hunter22}}")
	logs := filepath.Join(f.dir, ".cairn", "documents", "environment-audit")
	f.must(errors.Join(os.RemoveAll(logs), os.WriteFile(logs, nil, 0o600)))
	if opened, err := f.Open(f.Context(), environment.Ref{Name: "team"}, true); opened != nil || !strings.Contains(fmt.Sprint(err), "audit log") {
		t.Errorf("got %v, %v", opened, err)
	}
}
