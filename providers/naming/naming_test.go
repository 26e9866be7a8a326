package naming

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

const (
	bucket = "aws:s3/bucket:Bucket"
	object = "aws:s3/bucketObject:BucketObject"
	queue  = "aws:sqs/queue:Queue"
	role   = "aws:iam/role:Role"
	alias  = "aws:kms/alias:Alias"
)

func load(setting string) (*Rules, error) {
	return Load(Stack{Organization: "org", Project: "app", Name: "dev", Config: map[string]resource.Value{
		Key:        resource.String(setting),
		"app:team": resource.String(`{"name":"Web"}`),
		"app:tier": resource.Int(2),
		"app:word": resource.String("hush").AsSecret(),
	}})
}

// name returns the name of a resource "Logs" as it is printed, or the error.
func name(t *testing.T, setting, token string, seed byte) (text string, random bool) {
	t.Helper()
	rules, err := load(setting)
	if err != nil || len(rules.Warnings) > 0 {
		t.Fatalf("%s: %v, %v", setting, err, rules)
	}
	entry, err := names.Lookup(token)
	if err != nil {
		t.Fatal(err)
	}
	urn := resource.NewURN("dev", "app", "", resource.Type(token), "Logs")
	inputs := resource.Null().With("fifoQueue", resource.Bool(true))
	got, random, err := rules.For(urn.Type()).Name(entry.AutoName, urn, inputs, [32]byte{seed})
	if err != nil {
		return err.Error(), false
	}
	return strings.Trim(got.String(), `"`), random
}

func TestNames(t *testing.T) {
	const layered = `{"mode":"verbatim","providers":{"aws":{"pattern":"p-${name}","resources":{
		"aws:s3/bucket:Bucket":{"mode":"default"}, "aws.iam.Role":{"pattern":"r-${name}"}}}}}`
	for _, c := range []struct {
		setting, token, want string
		random               bool
	}{
		{`{}`, role, `Logs-[0-9a-f]{7}`, true},
		{`{"mode":"default"}`, bucket, `logs-[0-9a-f]{7}`, true},
		{`{"mode":"verbatim"}`, bucket, `Logs`, false},
		{`{"mode":"disabled"}`, bucket, `automatic names are disabled .* set bucket`, false},
		{`{"pattern":"${organization}.${project}.${stack}.${name}"}`, role, `org\.app\.dev\.Logs`, false},
		{`{"pattern":"${config.team.name}${config.tier}$x"}`, role, `Web2\$x`, false},
		{`{"pattern":"${config.word}"}`, role, `\[secret\]`, false},
		{`{"pattern":"${hex(9)}_${num(8)}_${string(8)}_${alphanum(8)}"}`, role, `[0-9a-f]{9}_\d{8}_[a-z]{8}_[a-z\d]{8}`, true},
		{`{"pattern":"${uuid}"}`, role, `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`, true},
		{`{"pattern":"${name}${hex(0)}"}`, bucket, `logs`, false},
		{`{"pattern":"${name}","enforce":true}`, bucket, `Logs`, false},
		{`{"pattern":"${name}","enforce":"false"}`, queue, `Logs\.fifo`, false},
		{`{"pattern":"${name}.fifo"}`, queue, `Logs\.fifo`, false},
		{`{"pattern":"${name}"}`, alias, `alias/Logs`, false},
		{`{"pattern":"${stack}-${name}"}`, "azure:storage/account:Account", `devlogs`, false},
		{`{"pattern":"${num(70)}"}`, role, `.* longer than the 64 characters that aws.iam.Role allows.*`, false},
		{`{"pattern":"${num(70)}","enforce":true}`, role, `\d{70}`, true},
		{`{"pattern":"x-${name}"}`, object, `Logs`, false},
		{`{"providers":{"aws":{"resources":{"aws:s3:BucketObject":{"pattern":"x/${name}"}}}}}`, object, `x/Logs`, false},
		{`{"mode":"verbatim","providers":{"aws":{}}}`, role, `Logs`, false},
		{layered, bucket, `logs-[0-9a-f]{7}`, true},
		{layered, role, `r-Logs`, false},
		{layered, alias, `alias/p-Logs`, false},
		{layered, "gcp:pubsub/topic:Topic", `Logs`, false},
	} {
		got, random := name(t, c.setting, c.token, 1)
		if !regexp.MustCompile("^"+c.want+"$").MatchString(got) || random != c.random {
			t.Errorf("%s for %s: got %s, random %v; want %s", c.setting, c.token, got, random, c.want)
		}
		same, _ := name(t, c.setting, c.token, 1)
		other, _ := name(t, c.setting, c.token, 2)
		if same != got || random && other == got {
			t.Errorf("%s: one seed gave %s and %s, and another %s", c.setting, got, same, other)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for setting, want := range map[string]string{
		`verbatim`:                                   "it must be a map with mode, pattern",
		`{"mode":"plain"}`:                           "must be default, verbatim or disabled",
		`{"mode":"verbatim","pattern":"a"}`:          "either a mode or a pattern",
		`{"enforce":true}`:                           "enforce needs a pattern",
		`{"pattern":"a","enforce":"yes"}`:            "true or false",
		`{"patern":"a"}`:                             `no key "patern"; did you mean pattern?`,
		`{"pattern":""}`:                             "must be text",
		`{"pattern":"${name"}`:                       `with no "}"`,
		`{"pattern":"${random(4)}"}`:                 "${random(4)} is none of",
		`{"pattern":"${hex(99999999999)}"}`:          "more than 1024",
		`{"pattern":"${config.none}"}`:               "no text or number at app:none",
		`{"providers":["aws"]}`:                      "providers must be a map",
		`{"providers":{"aws":{"providers":{}}}}`:     `providers.aws: it has no key "providers"`,
		`{"providers":{"a":{"resources":{"b":{}}}}}`: `providers.a: resources["b"]: it needs a mode or a pattern`,
	} {
		if _, err := load(setting); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}

func TestEntriesThatApplyToNothingAreNamed(t *testing.T) {
	rules, err := load(`{"providers":{"awss":{"mode":"verbatim"},
		"aws":{"resources":{"aws:s3:Buckett":{"mode":"verbatim"},"gcp:pubsub:Topic":{"mode":"verbatim"}}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"providers.awss has no effect", "did you mean Bucket", "not a type of aws"} {
		if !strings.Contains(strings.Join(rules.Warnings, "\n"), want) {
			t.Errorf("got %q, want %q", rules.Warnings, want)
		}
	}
}
