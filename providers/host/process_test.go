package host_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// orphanVariable makes the test binary play Cairn, with the provider that it names.
const orphanVariable = "CAIRN_TEST_HOLD_PROVIDER"

func startSample(ctx context.Context, launch plugin.Launch) (client *plugin.Client, pid func() (string, error), err error) {
	if client, err = plugin.Start(ctx, launch); err != nil {
		return nil, nil, err
	}
	if _, err := client.Configure(ctx, resource.From(fields{"folder": "."})); err != nil {
		return nil, nil, err
	}
	block, err := client.Schema().DataSource("sample_process")
	return client, func() (string, error) {
		v, err := client.ReadData(ctx, block, resource.Map(nil))
		return v.Field("pid").Text(), err
	}, err
}

func holdProvider(path string) {
	_, pid, err := startSample(context.Background(), plugin.Launch{Name: "sample", Path: path})
	if err != nil {
		panic(err)
	}
	fmt.Println(pid())
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(1)
}

// status returns a column of ps, or "" for a process that has ended.
func status(pid, column string) string {
	out, _ := exec.Command("ps", "-o", "stat=", "-o", column+"=", "-p", pid).Output()
	if words := strings.Fields(string(out)); len(words) == 2 && words[0][0] != 'Z' {
		return words[1]
	}
	return ""
}

func TestAProviderDiesWithCairn(t *testing.T) {
	cairn := exec.Command(os.Args[0])
	cairn.Env = append(os.Environ(), orphanVariable+"="+must(buildSample())(t))
	defer must(cairn.StdinPipe())(t).Close()
	out := bufio.NewReader(must(cairn.StdoutPipe())(t))
	must(0, cairn.Start())(t)
	pid := strings.TrimSpace(must(out.ReadString(' '))(t))
	if group := status(pid, "pgid"); group != pid {
		t.Errorf("provider %s is in the process group %q, where Ctrl-C would reach it", pid, group)
	}
	must(0, cairn.Process.Kill())(t)
	_ = cairn.Wait()
	eventually(t, "the provider has died", func() bool { return status(pid, "pid") == "" })
}

func TestALongLivedProviderIsRecycled(t *testing.T) {
	client, pid, err := startSample(t.Context(), plugin.Launch{Name: "sample", Path: must(buildSample())(t), RecycleAfter: 40})
	must(0, err)(t)
	var seen sync.Map
	count := func() (n int) {
		seen.Range(func(_, _ any) bool { n++; return true })
		return n
	}
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			for range 2000 {
				served, err := pid()
				seen.Store(served, true)
				if err != nil || count() >= 3 {
					return err
				}
			}
			return fmt.Errorf("only %d processes served", count())
		})
	}
	must(0, group.Wait())(t)
	client.Close()
	for served := range seen.Range {
		if status(served.(string), "pid") != "" {
			t.Errorf("provider %s is still running", served)
		}
	}
	if _, err := pid(); err == nil {
		t.Error("a closed provider started again")
	}
}

func TestTheSchemaCache(t *testing.T) {
	launch := plugin.Launch{Name: "sample", Path: must(buildSample())(t), CacheDir: t.TempDir()}
	want := must(plugin.LoadSchema(t.Context(), launch))(t).Resources()

	unstartable := launch
	unstartable.Dir = filepath.Join(t.TempDir(), "missing")
	got := must(plugin.LoadSchema(t.Context(), unstartable))(t).Resources()
	if fmt.Sprint(got, want) != "[sample_note sample_policy] [sample_note sample_policy]" {
		t.Errorf("got %v, then %v", want, got)
	}

	file := must(filepath.Glob(filepath.Join(launch.CacheDir, "*")))(t)[0]
	must(0, os.WriteFile(file, []byte(strings.ReplaceAll(string(must(os.ReadFile(file))(t)), "sample_note", "sample_nope")), 0o600))(t)
	if got := must(plugin.LoadSchema(t.Context(), launch))(t).Resources(); got[0] != "sample_note" {
		t.Errorf("a damaged cache gave %v", got)
	}
}

func TestAProviderThatCannotStartIsQuoted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "terraform-provider-broken")
	must(0, os.WriteFile(path, []byte("#!/bin/sh\necho 'libfoo is missing' >&2\nexit 1\n"), 0o700))(t)
	_, err := plugin.Start(t.Context(), plugin.Launch{Name: "broken", Path: path})
	(&rig{T: t}).fails(err, "the broken provider", "did not start", "libfoo is missing")
}

func TestAnInterruptEndsAStartThatHangs(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(dir+"/provider", []byte("#!/bin/sh\nsleep 600 &\necho $! > pid.new; mv pid.new pid\nwait\n"), 0o700))(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan error, 1)
	go func() {
		_, err := plugin.Start(ctx, plugin.Launch{Name: "slow", Path: dir + "/provider", Dir: dir})
		ended <- err
	}()
	var child []byte
	eventually(t, "the provider has a child", func() bool {
		child, _ = os.ReadFile(dir + "/pid")
		return len(child) > 0
	})
	interrupt()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	eventually(t, "the child has died", func() bool { return status(strings.TrimSpace(string(child)), "pid") == "" })
}
