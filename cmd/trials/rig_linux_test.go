package trials

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cairn/cairn/secrets"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "cairn-trials"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var buildCairn = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(scratch, "cairn")
	if output, err := exec.Command("go", "build", "-o", binary, "../cairn").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return binary, nil
})

// rig is one tool in a folder of its own.
type rig struct {
	t      testing.TB
	binary string
	dir    string
	env    []string
}

// newCairn makes a project with a stack. Its home, and so its caches, last for the whole test.
func newCairn(t testing.TB, providerPath, program string, env ...string) *rig {
	t.Helper()
	binary, err := buildCairn()
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, binary: binary, dir: t.TempDir()}
	r.env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + scratch, "CAIRN_HOME=" + filepath.Join(scratch, "home"),
		"CAIRN_BACKEND_URL=file://" + t.TempDir(), "CAIRN_PROVIDER_PATH=" + providerPath,
		"CAIRN_IDENTITY=" + secrets.NewIdentity(),
	}, env...)
	r.write("Cairn.yaml", "name: trial\nruntime: nodejs\n")
	r.write("index.ts", program)
	r.run("stack", "init", "s"+strconv.FormatInt(time.Now().UnixNano(), 36))
	return r
}

func (r *rig) write(name, content string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.binary, args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

// run fails the test unless the command succeeds, and returns its standard output.
func (r *rig) run(args ...string) []byte {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd := r.command(args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%s %s: %v\n%s%s", filepath.Base(r.binary), strings.Join(args, " "), err, output, stderr.Bytes())
	}
	return output
}

// processes lists those that work in the rig's folder: the tool and its providers.
func (r *rig) processes() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if cwd, _ := os.Readlink("/proc/" + entry.Name() + "/cwd"); cwd == r.dir {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
