package trials

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/state/resource"
)

// parallel is given to both tools.
const parallel = 16

// work is the same resources in three spellings: for Cairn, for OpenTofu, and as direct calls to the provider.
type work struct {
	providerPath string
	env          []string
	config       map[string]string
	program, hcl string
	count        int
	goal         func(i int) (resource.Type, map[string]any)
	// serial says that each resource needs the one before.
	serial bool
}

func randomIDs(b *testing.B, count int) work {
	return work{
		providerPath: testbed.Providers(b, "random"),
		program: fmt.Sprintf(`import * as random from "@pulumi/random";
			for (let i = 0; i < %d; i++) new random.RandomId("r" + i, { byteLength: 8 });`, count),
		hcl:   fmt.Sprintf("resource \"random_id\" \"r\" {\n count = %d\n byte_length = 8\n}\n", count),
		count: count,
		goal: func(int) (resource.Type, map[string]any) {
			return "random:index/randomId:RandomId", map[string]any{"byteLength": 8}
		},
	}
}

func chain(b *testing.B, count int) work {
	w := randomIDs(b, count)
	w.serial, w.hcl = true, ""
	w.program = fmt.Sprintf(`import * as random from "@pulumi/random";
		let last: any = "start";
		for (let i = 0; i < %d; i++) last = new random.RandomId("r" + i, { byteLength: 8, keepers: { last } }).hex;`, count)
	for i, last := 0, `"start"`; i < count; i++ {
		w.hcl += fmt.Sprintf("resource \"random_id\" \"r%d\" {\n byte_length = 8\n keepers = { last = %s }\n}\n",
			i, last)
		last = fmt.Sprintf("random_id.r%d.hex", i)
	}
	return w
}

// awsResources is ten each of VPCs, log groups and parameters.
func awsResources(b *testing.B) work {
	_, env := testbed.Moto(b)
	return work{
		providerPath: testbed.Providers(b, "aws"),
		env:          env,
		config:       map[string]string{"region": "us-east-1"},
		program: `import * as aws from "@pulumi/aws";
			for (let i = 0; i < 10; i++) {
				new aws.ec2.Vpc("vpc" + i, { cidrBlock: "10." + i + ".0.0/16" });
				new aws.cloudwatch.LogGroup("logs" + i, { name: "cairn-" + i });
				new aws.ssm.Parameter("parameter" + i, { name: "cairn-" + i, type: "String", insecureValue: "text" });
			}`,
		hcl: `
			resource "aws_vpc" "r" {
				count      = 10
				cidr_block = "10.${count.index}.0.0/16"
			}
			resource "aws_cloudwatch_log_group" "r" {
				count = 10
				name  = "tofu-${count.index}"
			}
			resource "aws_ssm_parameter" "r" {
				count          = 10
				name           = "tofu-${count.index}"
				type           = "String"
				insecure_value = "text"
			}`,
		count: 30,
		goal: func(i int) (resource.Type, map[string]any) {
			name := fmt.Sprint("floor-", i)
			switch i % 3 {
			case 0:
				return "aws:ec2/vpc:Vpc", map[string]any{"cidrBlock": fmt.Sprintf("10.%d.0.0/16", i)}
			case 1:
				return "aws:cloudwatch/logGroup:LogGroup", map[string]any{"name": name}
			default:
				inputs := map[string]any{"name": name, "type": "String", "insecureValue": "text"}
				return "aws:ssm/parameter:Parameter", inputs
			}
		},
	}
}

func newTofu(b *testing.B, w work) *rig {
	r := &rig{t: b, binary: testbed.Program(b, "tofu"), dir: b.TempDir()}
	flags := "-parallelism=" + strconv.Itoa(parallel)
	r.env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir, "CHECKPOINT_DISABLE=1",
		"TF_CLI_CONFIG_FILE=" + filepath.Join(r.dir, "cli.tfrc"),
		"TF_CLI_ARGS_plan=" + flags, "TF_CLI_ARGS_apply=" + flags,
	}, w.env...)
	r.write("cli.tfrc",
		fmt.Sprintf("provider_installation {\n filesystem_mirror {\n  path = %q\n }\n}\n", w.providerPath))
	token, _ := w.goal(0)
	found, _ := filepath.Glob(filepath.Join(w.providerPath, "*", "*", token.Package()))
	source := strings.TrimPrefix(found[0], w.providerPath+"/")
	r.write("main.tf", fmt.Sprintf("terraform {\n required_providers {\n  %s = { source = %q }\n }\n}\n%s\n",
		token.Package(), source, w.hcl))
	r.run("init")
	return r
}

// contest is one work, as each tool has last deployed it.
type contest struct {
	b           *testing.B
	work        work
	cairn, tofu *rig
	floor       *floor
}

// apply times a first deploy with its preview, each round from nothing.
func (c *contest) apply(rounds int) []cost {
	return median(rounds,
		func() cost {
			c.cairn = newCairn(c.b, c.work.providerPath, c.work.program, c.work.env...)
			return c.cairn.measure("up", "--yes", "--parallel", strconv.Itoa(parallel))
		},
		func() cost {
			c.tofu = newTofu(c.b, c.work)
			return c.tofu.measure("apply", "-auto-approve")
		},
		func() cost {
			c.floor = newFloor(c.b, c.work)
			return c.floor.measure((*floor).plan, (*floor).create)
		})
}

// preview times a preview that reads every resource first. Both commands fail if they find a change.
func (c *contest) preview(rounds int) []cost {
	return median(rounds,
		func() cost {
			return c.cairn.measure("preview", "--refresh", "--detailed-exitcode", "--parallel", strconv.Itoa(parallel))
		},
		func() cost { return c.tofu.measure("plan", "-detailed-exitcode") },
		func() cost { return c.floor.measure((*floor).readAndPlan) })
}

func (c *contest) drift(rounds int) []cost {
	return median(rounds,
		func() cost { return c.cairn.measure("drift", "--parallel", strconv.Itoa(parallel)) },
		func() cost { return c.tofu.measure("plan", "-refresh-only") },
		func() cost { return c.floor.measure((*floor).read) })
}

func row(name string, target float64, costs []cost) {
	cairn, tofu, floor := costs[0], costs[1], costs[2]
	fmt.Printf("| %s | %.2f s | %.2f s | %.1f | %g | %.2f s | %.0f, %.0f | %.0f, %.0f |\n",
		name, cairn.time.Seconds(), tofu.time.Seconds(), tofu.time.Seconds()/cairn.time.Seconds(), target,
		floor.time.Seconds(), cairn.own, cairn.provider, tofu.own, tofu.provider)
}

// BenchmarkPeers prints a table of Cairn beside OpenTofu, on the same provider binaries. Run it with -benchtime 1x.
func BenchmarkPeers(b *testing.B) {
	fmt.Println("| Work | Cairn | OpenTofu | Ratio | Target | Provider alone | " +
		"MB: Cairn, provider | MB: OpenTofu, provider |")
	b.Run("one", func(b *testing.B) {
		c := &contest{b: b, work: randomIDs(b, 1)}
		c.apply(1)
		row("No-change preview of 1", 5, c.preview(31))
	})
	b.Run("thousand", func(b *testing.B) {
		c := &contest{b: b, work: randomIDs(b, 1000)}
		row("Preview and apply of 1,000", 3, c.apply(3))
		row("No-change preview of 1,000", 4, c.preview(3))
		row("Drift check of 1,000", 4, c.drift(3))
	})
	b.Run("chain", func(b *testing.B) {
		row("Preview and apply of a chain of 200", 3, (&contest{b: b, work: chain(b, 200)}).apply(7))
	})
	b.Run("aws", func(b *testing.B) {
		c := &contest{b: b, work: awsResources(b)}
		c.apply(1)
		row("No-change preview of 30 aws resources", 5, c.preview(3))
	})
	b.Run("many", func(b *testing.B) {
		c := &contest{b: b, work: randomIDs(b, 10_000)}
		row("Preview and apply of 10,000", 3, c.apply(1))
		row("No-change preview of 10,000", 4, c.preview(1))
	})
}

// BenchmarkGrowth prints what each resource costs in a small stack and in a large one.
func BenchmarkGrowth(b *testing.B) {
	fmt.Println("| Work | Resources | ms each | KB each | MB: provider |")
	for _, count := range []int{5000, 50_000} {
		w := randomIDs(b, count)
		r := newCairn(b, w.providerPath, w.program)
		for _, command := range []string{"up --yes", "preview --refresh --expect-no-changes"} {
			c := r.measure(strings.Fields(command)...)
			fmt.Printf("| `%s` | %d | %.2f | %.1f | %.0f |\n", command, count, c.time.Seconds()*1000/float64(count),
				c.own*1024/float64(count), c.provider)
		}
	}
}

// BenchmarkObjectStore prints what 1,000 creates cost with state on a distant S3, against local state.
func BenchmarkObjectStore(b *testing.B) {
	const latency = 50 * time.Millisecond
	endpoint, env := testbed.Moto(b)
	moto, _ := url.Parse(endpoint)
	proxy := httputil.NewSingleHostReverseProxy(moto)
	distant := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(latency)
		proxy.ServeHTTP(w, r)
	}))
	defer distant.Close()
	bucket, _ := http.NewRequestWithContext(b.Context(), http.MethodPut, endpoint+"/trial-state", nil)
	response, err := http.DefaultClient.Do(bucket)
	if err != nil {
		b.Fatal(err)
	}
	response.Body.Close()

	w := randomIDs(b, 1000)
	up := func(env ...string) func() cost {
		return func() cost {
			return newCairn(b, w.providerPath, w.program, env...).measure("up", "--yes", "--parallel", "128")
		}
	}
	costs := median(3, up(), up(append(env,
		"CAIRN_BACKEND_URL=s3://trial-state?s3ForcePathStyle=true&endpoint="+distant.URL)...))
	fmt.Printf("local %.2f s, S3 with %v added to each request %.2f s: %.1f times\n",
		costs[0].time.Seconds(), latency, costs[1].time.Seconds(), costs[1].time.Seconds()/costs[0].time.Seconds())
}
