package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// loadFiles writes pairs of name and text, and loads the project among them.
func loadFiles(t *testing.T, files ...string) (*Project, *StackFile) {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p, err := Load(filepath.Join(dir, "Cairn.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	stack, err := p.LoadStack("dev")
	if err != nil {
		t.Fatal(err)
	}
	return p, stack
}

func TestASettingIsObeyedOrNamed(t *testing.T) {
	for _, c := range []struct{ project, stack, workspace, want string }{
		{project: "author: a\nwebsite: b\nlicense: c\ntemplate: {}\n"},
		{project: "x-notes: 1\nshared: &size 2\nconfig: {size: *size}\n", stack: "keyid: a\nconfig: {pulumi:autonaming: {}}\n"},
		// As `pulumi new` writes it.
		{project: "config: {pulumi:tags: {value: {pulumi:template: typescript}}}\n"},
		{project: "packages: {}\n", want: "Cairn.yaml:2: packages is ignored"},
		{project: "refresh: always\n", want: "it belongs in `options`"},
		{project: "backend: {region: north}\n", want: "backend.region is ignored"},
		{project: "options: {parallel: 2}\n", want: "options.parallel is ignored"},
		{project: "history: {days: 2}\n", want: "history.days is ignored"},
		{project: "providers: {k: {source: a/b, alias: c}}\n", want: "providers.k.alias is ignored"},
		{project: "protected: true\n", want: "it belongs in a stack file"},
		{project: "config:\n  pulumi:other: 1\n", want: "Cairn.yaml:3: pulumi:other is ignored"},
		{stack: "size: 3\n", want: "Cairn.dev.yaml:1: size is ignored"},
		{stack: "config:\n  pulumi:template: t\n", want: "Cairn.dev.yaml:2: pulumi:template is ignored"},
		{workspace: "backend: {url: u}\n", want: "Cairn.workspace.yaml:1: backend is ignored"},
	} {
		p, stack := loadFiles(t, "Cairn.yaml", "name: app\n"+c.project, "Cairn.dev.yaml", c.stack, WorkspaceFile, c.workspace)
		config, _ := p.Resolve(stack, stack.Config)
		got := strings.Join(p.Warnings(stack, config), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTheManualNamesEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range settings {
		isParent := strings.Contains(string(manual), "`"+s.key+".")
		if !strings.Contains(string(manual), "`"+s.key+"`") && !strings.Contains(string(manual), "."+s.key+"`") && !isParent {
			t.Errorf("the page does not name %s, in %s", s.key, s.place)
		}
	}
}

func TestAnOldProjectFileNamesItsStacksFolderInConfig(t *testing.T) {
	_, stack := loadFiles(t, "Cairn.yaml", "name: app\nconfig: stacks\n", "stacks/Cairn.dev.yaml", "protected: true\n")
	if !stack.Protected {
		t.Errorf("read %s", stack.Path())
	}
}

func TestRangesOfPulumiVersions(t *testing.T) {
	for want, ranges := range map[string][]string{
		"":               {">=3.0.0", ">= 3.5.0 !3.7.7", "<3.4.0 || >3.8.0", "3.x", ">=3.1.x", "==" + PulumiVersion, ">=3.0"},
		"needs Pulumi":   {">=4.0.0", "!" + PulumiVersion, ">3.x", "2.x", ">=3.0.0 <3.1.0 || =1.0.0"},
		"is not a range": {"latest", "^3.0.0", " ", ">="},
	} {
		for _, text := range ranges {
			err := CheckPulumiVersion(text)
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%q: want %q, got %v", text, want, err)
			}
		}
	}
}
