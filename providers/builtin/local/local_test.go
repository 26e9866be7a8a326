package local

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

type args = map[string]any

// subject is one resource in a project's folder. Each call opens a provider of its own, as each run does.
type subject struct {
	*testing.T
	dir    string
	urn    resource.URN
	object *resource.Object
}

func newSubject(t *testing.T, token resource.Type) *subject {
	return &subject{T: t, dir: t.TempDir(), urn: resource.NewURN("dev", "test", "", token, "it")}
}

func (s *subject) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *subject) fails(err error, text string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		s.Fatalf("got error %v, want one with %q", err, text)
	}
}

func (s *subject) plan(inputs any, ignore ...resource.Path) *providers.Proposal {
	s.Helper()
	proposal, err := New(s.dir).Plan(s.Context(), providers.PlanRequest{URN: s.urn, Inputs: resource.From(inputs), Prior: s.object, IgnoreChanges: ignore})
	s.ok(err)
	return proposal
}

func (s *subject) up(inputs args, ignore ...resource.Path) error {
	s.Helper()
	object, err := New(s.dir).Apply(s.Context(), providers.ApplyRequest{URN: s.urn, Prior: s.object, Proposal: s.plan(inputs, ignore...)})
	if err == nil {
		s.object = object
		if s.plan(inputs, ignore...).Changed {
			s.Errorf("a second plan of %v is not clean", inputs)
		}
	}
	return err
}

// refresh returns what differs, and records it.
func (s *subject) refresh() (map[string]resource.Difference, *providers.Reading) {
	s.Helper()
	reading, err := New(s.dir).Read(s.Context(), providers.ObjectRequest{URN: s.urn, Object: *s.object})
	s.ok(err)
	differences := map[string]resource.Difference{}
	s.object = reading.Live
	if s.object != nil {
		for _, d := range resource.Diff(reading.Recorded, reading.Live.Outputs) {
			differences[d.Path.String()] = d
		}
	}
	return differences, reading
}

func (s *subject) destroy() error {
	return New(s.dir).Delete(s.Context(), providers.ObjectRequest{URN: s.urn, Object: *s.object})
}

func (s *subject) write(name, content string) {
	s.ok(os.MkdirAll(filepath.Dir(filepath.Join(s.dir, name)), 0o755))
	s.ok(os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o644))
}

func (s *subject) holds(name, content string, mode os.FileMode) {
	s.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	s.ok(err)
	info, err := os.Stat(filepath.Join(s.dir, name))
	s.ok(err)
	if string(data) != content || runtime.GOOS != "windows" && info.Mode().Perm() != mode {
		s.Errorf("%s holds %q with mode %v, want %q with %v", name, data, info.Mode(), content, mode)
	}
}

func (s *subject) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(s.dir, name))
	return err == nil
}

func TestFileLifecycle(t *testing.T) {
	s := newSubject(t, names.LocalFile)
	s.ok(s.up(args{"path": "out/a.txt", "content": "one"}))
	s.holds("out/a.txt", "one", 0o644)

	changed := args{"path": "./out/a.txt", "content": "two", "mode": "755"}
	if p := s.plan(changed); !p.Changed || p.Replace != nil {
		t.Errorf("new content, and the same path spelt otherwise, plan %+v", p)
	}
	s.ok(s.up(changed))
	s.holds("out/a.txt", "two", 0o755)
	if p := s.plan(args{"path": "b.txt", "content": "two"}); len(p.Replace) != 1 || p.Distinct {
		t.Errorf("a new path plans %+v", p)
	}

	s.write("out/a.txt", "edited")
	if drift, _ := s.refresh(); drift["content"].Old.Text() != "two" || drift["content"].New.Text() != "edited" {
		t.Errorf("drift is %v", drift)
	}
	if s.plan(changed, resource.Keys("content")).Changed {
		t.Error("ignored content is a change")
	}
	s.ok(s.up(changed))
	s.holds("out/a.txt", "two", 0o755)

	s.ok(s.destroy())
	s.ok(s.destroy())
	s.refresh()
	if s.object != nil {
		t.Error("a deleted file still reads")
	}
	if left, _ := os.ReadDir(filepath.Join(s.dir, "out")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestReformattedJSONIsOtherContent(t *testing.T) {
	s := newSubject(t, names.LocalFile)
	s.ok(s.up(args{"path": "a.json", "content": `{"a":1}`}))
	s.write("a.json", `{ "a": 1 }`)
	if drift, reading := s.refresh(); drift["sha256"].Path == nil || !reading.Settable(resource.Keys("sha256")) {
		t.Errorf("drift is %v", drift)
	}
	s.ok(s.up(args{"path": "a.json", "content": `{"a":1}`}))
	s.holds("a.json", `{"a":1}`, 0o644)
}

func TestSecretAndBinaryContent(t *testing.T) {
	s := newSubject(t, names.LocalFile)
	s.ok(s.up(args{"path": "key", "content": resource.String("hunter2").AsSecret()}))
	s.holds("key", "hunter2", 0o600)
	s.write("key", "hunter3\xff")
	s.refresh()
	if s.object.Outputs.String() != `{"contentBase64":"[secret]","mode":"0600","path":"key","sha256":"[secret]","size":"[secret]"}` {
		t.Errorf("an edited secret reads as %v", s.object.Outputs)
	}
	s.ok(s.up(args{"path": "key", "contentBase64": "AP8="}))
	s.holds("key", "\x00\xff", 0o644)
}

func TestFileKeepsWhatItDidNotMake(t *testing.T) {
	s := newSubject(t, names.LocalFile)
	s.write("a", "theirs")
	s.write("dir/inner", "theirs")
	s.fails(s.up(args{"path": "a", "content": "ours"}), "already exists")
	s.fails(s.up(args{"path": "dir", "content": "ours", "overwrite": true}), "is a folder")
	if os.Symlink("a", filepath.Join(s.dir, "link")) == nil {
		s.fails(s.up(args{"path": "link", "content": "ours", "overwrite": true}), "symbolic link")
	}
	s.holds("a", "theirs", 0o644)

	s.ok(s.up(args{"path": "a", "content": "theirs"}))
	s.object = nil
	s.ok(s.up(args{"path": "a", "content": "ours", "overwrite": true}))
	s.holds("a", "ours", 0o644)

	s.ok(os.Remove(filepath.Join(s.dir, "a")))
	s.write("a/inner", "theirs")
	s.fails(s.destroy(), "is a folder")
}

func TestTwoFilesCannotShareAPath(t *testing.T) {
	s := newSubject(t, names.LocalFile)
	p, proposal := New(s.dir), s.plan(args{"path": "a", "content": "same"})
	_, err := p.Apply(t.Context(), providers.ApplyRequest{URN: s.urn, Proposal: proposal})
	s.ok(err)
	_, err = p.Apply(t.Context(), providers.ApplyRequest{URN: s.urn + "2", Proposal: proposal})
	s.fails(err, "also the path of it")
}

func TestImportAndFind(t *testing.T) {
	s := newSubject(t, names.LocalFile)
	p, inputs := New(s.dir), s.plan(args{"path": "a", "content": "ours"}).Inputs
	if found, err := p.Find(t.Context(), s.urn, inputs); found != nil || err != nil {
		t.Errorf("found %v, %v where there is no file", found, err)
	}
	s.write("a", "theirs")
	if _, err := p.Find(t.Context(), s.urn, inputs); !errors.Is(err, providers.ErrNoIdentity) {
		t.Errorf("another file at the path gave %v", err)
	}
	var err error
	s.object, err = p.Import(t.Context(), providers.ImportRequest{URN: s.urn, ID: "a"})
	s.ok(err)
	if s.object.Inputs.Field("content").Text() != "theirs" || s.plan(s.object.Inputs).Changed {
		t.Errorf("imported %v", s.object.Inputs)
	}
	s.write("a", "ours")
	s.object, err = p.Find(t.Context(), s.urn, inputs)
	s.ok(err)
	if s.object == nil || s.plan(inputs).Changed {
		t.Errorf("found %v", s.object)
	}
}

func TestFolderDeletesNoFile(t *testing.T) {
	s := newSubject(t, names.LocalFolder)
	s.ok(s.up(args{"path": "site"}))
	s.ok(s.up(args{"path": "site", "mode": "0700"}))
	if drift, _ := s.refresh(); len(drift) > 0 {
		t.Errorf("drift is %v", drift)
	}
	s.write("site/deep/notes", "theirs")
	s.fails(s.destroy(), "notes")
	s.holds("site/deep/notes", "theirs", 0o644)
	s.ok(os.Remove(filepath.Join(s.dir, "site/deep/notes")))
	s.ok(s.destroy())
	if s.exists("site") {
		t.Error("the empty folder is still there")
	}

	s.ok(os.Mkdir(filepath.Join(s.dir, "theirs"), 0o700))
	s.object = nil
	s.ok(s.up(args{"path": "theirs"}))
	s.ok(s.destroy())
	if !s.exists("theirs") || runtime.GOOS != "windows" && s.object.Outputs.Field("mode").Text() != "0700" {
		t.Errorf("a folder that was already there was changed or deleted: %v", s.object.Outputs)
	}
}

func TestPassword(t *testing.T) {
	s := newSubject(t, names.LocalPassword)
	inputs := args{"length": 12, "special": false, "keepers": args{"year": "1"}}
	if p := s.plan(inputs); !p.Distinct || !p.After.Field("result").IsSecret() || !p.After.Field("result").IsUnknown() {
		t.Errorf("a create plans %+v", p)
	}
	s.ok(s.up(inputs))
	first := s.object.Outputs.Field("result")
	if !first.IsSecret() || !regexp.MustCompile(`^[a-zA-Z0-9]{12}$`).MatchString(first.Text()) {
		t.Errorf("made %q", first.Text())
	}
	if p := s.plan(args{"length": 12, "special": false, "keepers": args{"year": "2"}}); len(p.Replace) != 1 || p.Replace[0].Root() != "keepers" {
		t.Errorf("new keepers plan %+v", p)
	}
	s.object = nil
	s.ok(s.up(args{}))
	if text := s.object.Outputs.Field("result").Text(); len(text) != defaultLength || !strings.ContainsAny(text, specialCharacters) {
		t.Errorf("made %q", text)
	}
}

func TestBadInputs(t *testing.T) {
	for _, test := range []struct {
		token  resource.Type
		inputs args
		want   string
	}{
		{names.LocalFile, args{"path": "a", "contnet": "x"}, "did you mean content"},
		{names.LocalFile, args{"content": "x"}, `needs the input "path"`},
		{names.LocalFile, args{"path": "a"}, "either content or contentBase64"},
		{names.LocalFile, args{"path": "a", "content": args{}}, "content must be a string, not a map"},
		{names.LocalFile, args{"path": "a", "contentBase64": "!"}, "contentBase64: illegal"},
		{names.LocalFile, args{"path": "a", "content": strings.Repeat("x", maxContent+1)}, "at most 16 MiB"},
		{names.LocalFile, args{"path": "a", "content": "x", "mode": 420}, "string of octal digits"},
		{names.LocalFolder, args{"path": "a", "mode": "4755"}, "string of octal digits"},
		{names.LocalFolder, args{"path": ""}, "path must name"},
		{names.LocalPassword, args{"length": 2}, "from 4 to 4096"},
		{"cairn:local/fiel:Fiel", args{}, "did you mean File"},
	} {
		s := newSubject(t, test.token)
		_, err := New(s.dir).Plan(t.Context(), providers.PlanRequest{URN: s.urn, Inputs: resource.From(test.inputs)})
		s.fails(err, test.want)
	}
}

func TestDraftThatAKillLeftIsCleared(t *testing.T) {
	s := newSubject(t, names.LocalFile)
	s.ok(s.up(args{"path": "a", "content": "one"}))

	s.write(tempPathOf("a"), "half")
	s.ok(s.up(args{"path": "a", "content": "two"}))
	if s.exists(tempPathOf("a")) {
		t.Error("the draft outlived the update")
	}
	s.write(tempPathOf("a"), "half")
	s.ok(s.destroy())
	if s.exists(tempPathOf("a")) {
		t.Error("the draft outlived the delete")
	}
}
