package terraform_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/codegen"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/terraform"
	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/jsruntime"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/host"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// applied runs the real OpenTofu on a configuration, and returns its folder and its state.
func applied(t *testing.T, configuration, mirror string, env []string) (dir string, data []byte) {
	dir = t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(configuration)))
	// OpenTofu looks for providers under its own registry's name.
	own := filepath.Join(dir, "mirror", "registry.opentofu.org")
	packages, err := fs.Glob(os.DirFS(filepath.Join(mirror, "registry.terraform.io")), "hashicorp/*/*/*")
	check(t, err)
	for _, p := range packages {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(own, p)), 0o700))
		check(t, os.Symlink(filepath.Join(mirror, "registry.terraform.io", p), filepath.Join(own, p)))
	}
	for _, args := range [][]string{{"init", "-plugin-dir", filepath.Dir(own)}, {"apply", "-auto-approve"}} {
		tofu := exec.Command(testbed.Program(t, "tofu"), append(args, "-no-color", "-input=false")...)
		tofu.Dir, tofu.Env = dir, append([]string{"HOME=" + dir, "CHECKPOINT_DISABLE=1"}, env...)
		if out, err := tofu.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	data, err = os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	check(t, err)
	return dir, data
}

func newStack(t *testing.T, dir, mirror string, env []string) engine.Stack {
	cache := t.TempDir()
	install := driver.InstallOptions{Paths: []string{mirror}, Cache: cache}
	return engine.Stack{
		Project: "site", Name: "dev", Config: map[string]resource.Value{},
		Host: host.New(driver.Project{Dir: dir, Env: env, CacheDir: cache, Install: install}),
	}
}

// previewsClean checks that the program written for a conversion changes nothing, and returns its source.
func previewsClean(t *testing.T, stack engine.Stack, dir string, converted *terraform.Conversion) string {
	program := codegen.Write(converted.Records, converted.Records[0].Outputs)
	for key, text := range program.Secrets {
		stack.Config["site:"+key] = resource.String(text).AsSecret()
	}
	stack.Snapshot = &state.Snapshot{Records: converted.Records}
	check(t, state.Verify(stack.Snapshot))
	t.Log(program.Source)
	bundle, err := jsruntime.BuildSource(dir, program.Source)
	check(t, err)
	preview, err := engine.Preview(t.Context(), stack, bundle.Program(jsruntime.Options{Dir: dir}), engine.Options{Refresh: true})
	check(t, err)
	for _, change := range preview.Changes {
		if change.Op != plan.Same || len(change.Diffs) > 0 {
			t.Errorf("%s: %s %v", change.URN, change.Op, change.Diffs)
		}
	}
	return program.Source
}

func TestAStateFromOpenTofuPreviewsClean(t *testing.T) {
	mirror := testbed.Providers(t, "random", "tls", "local")
	dir, data := applied(t, "testdata/site", mirror, nil)
	stack := newStack(t, dir, mirror, nil)
	converted, err := terraform.Convert(t.Context(), stack, append([]byte("\uFEFF"), data...), terraform.Options{})
	check(t, err)
	if len(converted.Addresses) != 9 || len(converted.Notes) != 2 {
		t.Errorf("got %v and the notes %v", converted.Addresses, converted.Notes)
	}

	source := previewsClean(t, stack, dir, converted)
	for _, want := range []string{
		`new local.File("page-about-html"`, `new random.RandomPassword("class-1"`, `.privateKeyPem,`,
		"commonName: pulumi.interpolate`${site.id}.test`", `{ dependsOn: [login] }`, `as "site-name"`, `= admin.result;`,
	} {
		if !strings.Contains(source, want) {
			t.Errorf("the program lacks %s", want)
		}
	}
	login, err := os.ReadFile(filepath.Join(dir, "out/login"))
	check(t, err)
	for _, record := range converted.Records {
		source += fmt.Sprint(record.Object)
	}
	for _, secret := range []string{"planted-variable", "PRIVATE KEY", strings.TrimPrefix(string(login), "admin:")} {
		if strings.Contains(source, secret) {
			t.Errorf("%q is in clear", secret)
		}
	}
}

func TestWhatCannotBeConvertedIsNamed(t *testing.T) {
	with := func(provider, instance string) string {
		return fmt.Sprintf(`{"version": 4, "resources": [{"mode": "managed", "type": "random_pet", "name": "a", "provider": %q, "instances": [%s]}]}`, provider, instance)
	}
	const random, pet = `provider["registry.terraform.io/hashicorp/random"]`, `{"attributes": {}}`
	for _, c := range [][2]string{
		{``, "the file is empty"},
		{`{"version": 4, "resou`, "not a Terraform state"},
		{`{"deployment": {}}`, "not a Terraform state"},
		{`{"version": 3}`, "has format 3"},
		{`{"format_version": "1.0"}`, "terraform show -json"},
		{`{"encryption_version": "v0"}`, "encrypted"},
		{`{"version": 4}`, "holds no resources"},
		{with(random, `null`), "damaged"},
		{with(random+".west", pet), `random_pet.a: it uses the provider alias "west"`},
		{with(random, `{"attributes": {}, "index_key": "k", "deposed": "0a"}`), `random_pet.a["k"]: a replace of it is half done`},
		{with(`provider["example.test/acme/widgets"]`, pet), "providers:\n  widgets:\n    source: example.test/acme/widgets"},
	} {
		if _, err := terraform.Convert(t.Context(), engine.Stack{}, []byte(c[0]), terraform.Options{}); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s gave %v, want %q", c[0], err, c[1])
		}
	}
}
