package trials

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cairn/cairn/engine/testbed"
)

var kills = flag.Int("kills", 5, "how many times TestKill kills a deploy on each provider")

const files = 200

// TestKill sends SIGKILL to the binary while it creates real files.
func TestKill(t *testing.T) {
	for name, c := range map[string]struct{ module, property string }{
		"terraform": {"@pulumi/local", "filename"},
		"built-in":  {"@cairn/local", "path"},
	} {
		t.Run(name, func(t *testing.T) {
			path := testbed.Providers(t, "local")
			// Many files have the same content, and with it the same id in the Terraform provider.
			program := fmt.Sprintf(`import * as local from %q;
				for (let i = 0; i < %d; i++) new local.File("f" + i, { %s: "out/" + i, content: "text " + i %% 7 });`, c.module, files, c.property)
			chance := rand.New(rand.NewPCG(1, 2))
			var midway, open, adopted int
			for range *kills {
				r := newCairn(t, path, program)
				killAfter(r, chance.IntN(files+files/10)-files/20, time.Duration(chance.IntN(3000))*time.Microsecond)

				recorded, pending := r.known(c.property)
				for _, file := range r.made() {
					if pending[file] {
						adopted++
					} else if !recorded[file] {
						t.Fatalf("%s exists, and state does not know of it", file)
					}
				}
				open += len(pending)
				if len(recorded)+len(pending) > 0 && len(recorded) < files {
					midway++
				}

				// recover takes the lock without waiting, so it fails if the dead process still holds it.
				r.run("recover", "--yes")
				r.run("up", "--yes")
				r.run("preview", "--refresh", "--expect-no-changes")
				recorded, pending = r.known(c.property)
				if len(recorded) != files || len(pending) > 0 || len(r.made()) != files {
					t.Fatalf("after recover and up there are %d records, %d open steps and %d files", len(recorded),
						len(pending), len(r.made()))
				}
			}
			t.Logf("%d kills, %d in mid-deploy; %d steps were open, of which %d had made their file", *kills, midway,
				open, adopted)
		})
	}
}

// killAfter starts a deploy, and kills it a moment after it has made some files. A count below zero kills it while it
// starts or previews. It returns once no process is left.
func killAfter(r *rig, count int, moment time.Duration) {
	up := r.command("up", "--yes")
	if err := up.Start(); err != nil {
		r.t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- up.Wait() }()
	for len(r.made()) < count && len(ended) == 0 {
		time.Sleep(200 * time.Microsecond)
	}
	time.Sleep(moment * time.Duration(max(1, -10*count)))
	_ = up.Process.Kill()
	<-ended

	for deadline := time.Now().Add(time.Minute); len(r.processes()) > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("processes %v outlived the kill", r.processes())
		}
	}
}

func (r *rig) made() (paths []string) {
	entries, _ := os.ReadDir(filepath.Join(r.dir, "out"))
	for _, entry := range entries {
		paths = append(paths, "out/"+entry.Name())
	}
	return paths
}

// known returns the files that state has a record of, and those that its open steps name.
func (r *rig) known(property string) (recorded, pending map[string]bool) {
	type exported struct{ Inputs map[string]any }
	var export struct {
		Deployment struct {
			Resources []exported
			Pending   []struct{ Resource exported } `json:"pending_operations"`
		}
	}
	if err := json.Unmarshal(r.run("stack", "export"), &export); err != nil {
		r.t.Fatal(err)
	}
	recorded, pending = map[string]bool{}, map[string]bool{}
	for _, resource := range export.Deployment.Resources {
		if path, ok := resource.Inputs[property].(string); ok {
			recorded[path] = true
		}
	}
	for _, op := range export.Deployment.Pending {
		pending[fmt.Sprint(op.Resource.Inputs[property])] = true
	}
	return recorded, pending
}
