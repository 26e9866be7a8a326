package auto_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
)

// words is a language whose program is a list of names, each of which declares a thing. A name such as "a>b" declares
// b only once the id of a is known, as a callback would. Like a language in its own process, it has no bundle, and does
// not report that it skipped anything. Its option `always` adds names to the program.
type words struct{ language.Defaults }

func (words) Info() language.Info {
	return language.Info{Names: []string{"words"}, Title: "Words", Options: []project.RuntimeOption{{Key: "always"}}}
}

func (words) FindProgram(file *project.Project) string { return file.FirstInWorkDir("main.words") }

func (w words) Check(file *project.Project, _ *language.Found) error {
	if w.FindProgram(file) == "" {
		return file.RuntimeErrorf("there is no main.words")
	}
	return nil
}

func (words) Build(_ context.Context, p language.Project) (language.Program, error) {
	text, err := os.ReadFile(filepath.Join(p.File.WorkDir(), "main.words"))
	if always := p.File.RuntimeOption("always"); always != nil {
		text = append(text, " "+always.Value...)
	}
	return wordsProgram{text: string(text)}, err
}

type wordsProgram struct {
	language.ProgramDefaults
	text string
}

func (p wordsProgram) Digest() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(p.text))) }

func (wordsProgram) Files() []string { return []string{"main.words"} }

func (p wordsProgram) FitTo(context.Context, language.Deployed) (language.Program, error) {
	return p, nil
}

func (p wordsProgram) Prepare(language.Operation) language.Prepared {
	return language.Prepared{Program: p, BlindToCallbacks: true}
}

func (p wordsProgram) Run(_ context.Context, m engine.Monitor) error {
	for chain := range strings.FieldsSeq(p.text) {
		for name := range strings.SplitSeq(chain, ">") {
			made := engine.Await(m, engine.Goal{Type: fake.Type, Name: name, Custom: true, Inputs: resource.Map(nil)})
			if made.ID.IsUnknown() {
				break
			}
		}
	}
	return nil
}

// lintedWords is words with lint.
type lintedWords struct{ words }

func (l lintedWords) Build(ctx context.Context, p language.Project) (language.Program, error) {
	program, err := l.words.Build(ctx, p)
	return lintedProgram{program}, err
}

type lintedProgram struct{ language.Program }

func (p lintedProgram) Lint(ctx context.Context, in language.Project, trace *lint.Trace) error {
	return trace.Run(ctx, p.Prepare(language.Operation{Project: in}).Program)
}

func wordsStack(b *bench, program string) *auto.Stack {
	b.save("main.words", program)
	return stackWithLanguage(b, words{}, "runtime: words\n")
}

// stackWithLanguage creates a stack in a workspace that has one more language. Settings go in the project file.
func stackWithLanguage(b *bench, added language.Runtime, settings string) *auto.Stack {
	b.save("Cairn.yaml", "name: app\n"+settings)
	w, err := auto.Open(b.Context(), b.options)
	b.check(err)
	auto.AddLanguage(w, added)
	p, err := w.Project()
	b.check(err)
	s, err := p.CreateStack(b.Context(), "dev", auto.CreateOptions{})
	b.check(err)
	return s
}

func TestALanguageHasRuntimeOptionsOfItsOwn(t *testing.T) {
	for _, c := range []struct {
		runtime, warning string
		objects          int
	}{
		{"{name: words, options: {always: b}}", "", 2},
		{"{name: words, options: {alwayz: b}}", "has no such key; did you mean always?", 1},
		{"{name: words, options: {tsconfig: t}}", "it is for `runtime: nodejs`, and this project's is words", 1},
	} {
		t.Run(c.runtime, func(t *testing.T) {
			b := newBench(t)
			b.save("main.words", "a")
			s := stackWithLanguage(b, words{}, "runtime: "+c.runtime+"\n")
			var warned string
			_, err := s.Preview(t.Context(), auto.PreviewOptions{Events: func(e event.Event) {
				if e.Severity == event.Warning {
					warned += e.Message
				}
			}})
			b.check(err)
			if (warned == "") != (c.warning == "") || !strings.Contains(warned, c.warning) {
				t.Errorf("the preview warned %q", warned)
			}
			b.up(s)
			if made := b.cloud.Objects(); len(made) != c.objects {
				t.Errorf("the cloud has %v", made)
			}
		})
	}
}

func TestALanguageChecksTheProjectsFiles(t *testing.T) {
	s := stackWithLanguage(newBench(t), words{}, "runtime: words\n")
	_, err := s.Preview(t.Context(), auto.PreviewOptions{})
	if err == nil || !strings.Contains(err.Error(), "Cairn.yaml:2: there is no main.words") {
		t.Errorf("the preview gave %v", err)
	}
}

func TestALanguagesProgramIsNotTakenForAnEmptyOneInYAML(t *testing.T) {
	b := newBench(t)
	b.save("main.words", "a")
	_, err := stackWithLanguage(b, words{}, "runtime: yaml\n").Preview(t.Context(), auto.PreviewOptions{})
	if err == nil || !strings.Contains(err.Error(), "only main.words; write `runtime: words`") {
		t.Errorf("the preview gave %v", err)
	}
}

func TestALanguageWithNoBundlePinsItsDigestInAPlan(t *testing.T) {
	b := newBench(t)
	s, ctx := wordsStack(b, "a b"), t.Context()
	reviewed, err := s.Preview(ctx, auto.PreviewOptions{})
	b.check(err)
	if want := []string{filepath.Join(s.Project.Dir, "main.words")}; !slices.Equal(reviewed.Sources(), want) {
		t.Errorf("the plan's sources are %v", reviewed.Sources())
	}
	var saved bytes.Buffer
	b.check(s.SavePlan(ctx, reviewed, &saved))

	b.save("main.words", "a b c")
	_, err = s.LoadPlan(ctx, bytes.NewReader(saved.Bytes()))
	if !errors.Is(err, auto.ErrStale) || !strings.Contains(err.Error(), "the program has changed") {
		t.Fatalf("a plan of another program gave %v", err)
	}

	b.save("main.words", "a b")
	loaded, err := s.LoadPlan(ctx, &saved)
	b.check(err)
	_, err = s.Up(ctx, auto.UpOptions{Plan: loaded})
	b.check(err)
	if made := b.cloud.Objects(); len(made) != 2 {
		t.Errorf("the cloud has %v", made)
	}
}

func TestALanguageWithNoBundleCannotBeRolledBack(t *testing.T) {
	b := newBench(t)
	s := wordsStack(b, "a")
	first := b.up(s).Update
	if first.Bundle != "" {
		t.Errorf("history kept the bundle %q", first.Bundle)
	}
	_, err := s.PreviewRollback(t.Context(), first.Version, nil)
	if err == nil || !strings.Contains(err.Error(), "keeps none of `runtime: words`") {
		t.Errorf("the rollback gave %v", err)
	}
}

func TestAStackRollsBackToAnotherLanguage(t *testing.T) {
	b := newBench(t)
	s := wordsStack(b, "b c")
	const script = `import * as pulumi from "@pulumi/pulumi"; new pulumi.CustomResource("fake:index:Thing", "a", {});`
	first := b.up(s.WithSource(script)).Update
	b.up(s)
	back, err := s.PreviewRollback(t.Context(), first.Version, nil)
	b.check(err)
	_, err = s.Up(t.Context(), auto.UpOptions{Plan: back})
	b.check(err)
	if made := b.cloud.Objects(); len(made) != 1 {
		t.Errorf("the cloud has %v", made)
	}
}

func TestALanguageGetsLintFromATraceOfItsProgram(t *testing.T) {
	b := newBench(t)
	b.save("main.words", "a a")
	p, ctx := stackWithLanguage(b, lintedWords{}, "runtime: words\n").Project, t.Context()
	findings, err := p.Lint(ctx, "dev")
	b.check(err)
	if len(findings) != 1 || !strings.Contains(findings[0].Message, `"a" is declared twice`) {
		t.Errorf("lint found %v", findings)
	}
}

func TestALanguageRefusesTheToolsThatItLacks(t *testing.T) {
	p, ctx := wordsStack(newBench(t), "a").Project, t.Context()
	if _, err := p.Lint(ctx, "dev"); err == nil || !strings.Contains(err.Error(), "no lint for `runtime: words`") {
		t.Errorf("lint gave %v", err)
	}
	if _, err := p.Test(ctx, auto.TestOptions{}); err == nil || !strings.Contains(err.Error(), "`runtime: words`") {
		t.Errorf("the tests gave %v", err)
	}
}

func TestALanguageThatIsNotListedIsRefusedByName(t *testing.T) {
	b := newBench(t)
	b.up(wordsStack(b, "a"))
	without := b.stack("dev")
	_, err := without.Preview(t.Context(), auto.PreviewOptions{})
	const want = `Cairn runs JavaScript and TypeScript (runtime: nodejs) and YAML (runtime: yaml), not "words"`
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the preview gave %v", err)
	}
	_, err = without.Destroy(t.Context(), auto.UpOptions{})
	b.check(err)
	if left := b.cloud.Objects(); len(left) != 0 {
		t.Errorf("the destroy left %v", left)
	}
}

func TestALanguageThatCannotReportCallbacksKeepsWhatTheyMayDeclare(t *testing.T) {
	b := newBench(t)
	s := wordsStack(b, "b")
	b.up(s)
	b.save("main.words", "a>b")
	_, err := s.Up(t.Context(), auto.UpOptions{Scope: plan.Scope{Excludes: []string{"**::a"}}})
	b.check(err)
	if left := b.cloud.Objects(); len(left) != 1 {
		t.Errorf("b was not declared since a was excluded, and the cloud has %v", left)
	}
}
