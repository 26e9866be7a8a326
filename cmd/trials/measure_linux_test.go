package trials

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cost is what one command took.
type cost struct {
	time time.Duration
	// own is the tool's peak resident memory in MB, and provider that of its largest child.
	own, provider float64
}

var (
	peakMemory = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)
	// sampleEvery is seldom enough to cost the measured command nothing that shows.
	sampleEvery = 25 * time.Millisecond
)

// measure runs a command that must succeed. The kernel keeps each process's peak, which is read until it exits.
func (r *rig) measure(args ...string) cost {
	r.t.Helper()
	var output bytes.Buffer
	cmd := r.command(args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()

	var c cost
	ticker := time.NewTicker(sampleEvery)
	defer ticker.Stop()
	for {
		select {
		case err := <-ended:
			c.time = time.Since(start)
			if err != nil {
				r.t.Fatalf("%s %s: %v\n%s", r.binary, strings.Join(args, " "), err,
					output.Bytes()[max(0, output.Len()-2000):])
			}
			return c
		case <-ticker.C:
		}
		for _, pid := range r.processes() {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			match := peakMemory.FindSubmatch(status)
			// Between fork and exec, a child still has its parent's memory.
			exe, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
			if match == nil {
				continue
			}
			kB, _ := strconv.ParseFloat(string(match[1]), 64)
			if pid == cmd.Process.Pid {
				c.own = max(c.own, kB/1024)
			} else if strings.Contains(exe, "terraform-provider") && !bytes.Contains(status, []byte("Name:\tcairn")) {
				c.provider = max(c.provider, kB/1024)
			}
		}
	}
}

// median runs each of the measurements in turn, so that they share whatever else the machine is doing, and returns
// the run of median time of each.
func median(rounds int, measurements ...func() cost) []cost {
	runs := make([][]cost, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			runs[i] = append(runs[i], measure())
		}
	}
	medians := make([]cost, len(runs))
	for i, costs := range runs {
		slices.SortFunc(costs, func(a, b cost) int { return int(a.time - b.time) })
		medians[i] = costs[rounds/2]
	}
	return medians
}
