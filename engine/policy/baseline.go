package policy

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// BaselinePath stands for the built-in pack wherever a pack's path is given.
const BaselinePath = "cairn:baseline"

// Baseline returns the built-in pack.
func Baseline() Pack {
	list := func(of string, usual ...any) map[string]any {
		return map[string]any{"type": "array", "items": map[string]any{"type": of}, "default": usual}
	}
	dollars := map[string]any{"type": "number", "minimum": 0}
	rules := []Rule{
		{
			Name:        "public-buckets",
			Description: "Buckets are not open to everyone.",
			Resource:    inspect(publicBucket),
			Schema:      settings(nil),
		},
		{
			Name:        "open-admin-ports",
			Description: "Administration ports are not open to the internet.",
			Resource:    inspect(openAdminPorts),
			Schema:      settings(map[string]any{"ports": list("integer", 22, 3389, 5985, 5986)}),
		},
		{
			Name:        "unencrypted-storage",
			Description: "Databases and volumes are encrypted.",
			Resource:    inspect(unencrypted),
			Schema:      settings(nil),
		},
		{
			Name:        "required-tags",
			Description: "Whatever can be tagged has the configured tags.",
			Resource:    inspect(requiredTags),
			Schema:      settings(map[string]any{"tags": list("string")}),
		},
		{
			Name:        "budget",
			Description: "The monthly cost stays within the configured limits.",
			Resource:    inspect(stepBudget),
			Stack:       inspect(budget),
			Schema:      settings(map[string]any{"monthly": dollars, "increase": dollars}),
		},
	}
	for i := range rules {
		rules[i].Level = Mandatory
	}
	return Pack{Name: "baseline", Rules: rules}
}

// settings returns a schema that refuses other keys, as a misspelt limit would be no limit.
func settings(properties map[string]any) resource.Value {
	return resource.From(map[string]any{"type": "object", "properties": properties, "additionalProperties": false})
}

// inspection is one run of a built-in rule.
type inspection struct {
	Call
	verdict Verdict
}

func inspect(rule func(*inspection)) Check {
	return func(_ context.Context, call Call) (Verdict, error) {
		in := &inspection{Call: call}
		rule(in)
		return in.verdict, nil
	}
}

func (in *inspection) report(format string, args ...any) {
	if f := (Finding{Message: fmt.Sprintf(format, args...)}); !slices.Contains(in.verdict.Findings, f) {
		in.verdict.Findings = append(in.verdict.Findings, f)
	}
}

// get reads a field, and defers the rule if that is unknown.
func (in *inspection) get(v resource.Value, name string) resource.Value {
	v, _ = v.Get(resource.Keys(name))
	if v.IsUnknown() {
		in.verdict.Unknown = name
	}
	return v
}

// each reads fields as one list. A field that holds one thing, not a list, counts as a list of that.
func (in *inspection) each(v resource.Value, names ...string) []resource.Value {
	var items []resource.Value
	for _, name := range names {
		field := in.get(v, name)
		if field.Kind() != resource.KindList {
			field = resource.List(field)
		}
		for _, item := range field.Items() {
			if item.IsUnknown() {
				in.verdict.Unknown = name
			} else if !item.IsNull() {
				items = append(items, item)
			}
		}
	}
	return items
}

func anyOf(items []resource.Value, texts ...string) bool {
	return slices.ContainsFunc(items, func(v resource.Value) bool { return slices.Contains(texts, v.Text()) })
}

func publicBucket(in *inspection) {
	switch in.URN.Type().Short() {
	case "aws.s3.Bucket", "aws.s3.BucketV2", "aws.s3.BucketAcl", "aws.s3.BucketAclV2", "aws.s3.BucketPolicy",
		"digitalocean.SpacesBucket", "digitalocean.SpacesBucketPolicy":
		if acl := in.each(in.Inputs, "acl"); anyOf(acl, "public-read", "public-read-write", "authenticated-read") {
			in.report("the ACL %s opens the bucket to everyone", acl[0])
		}
		grants := in.each(in.Inputs, "grants")
		grants = append(grants, in.each(in.get(in.Inputs, "accessControlPolicy"), "grants")...)
		for _, grant := range grants {
			const groups = "http://acs.amazonaws.com/groups/global/"
			grantees := append(in.each(grant, "uri"), in.each(in.get(grant, "grantee"), "uri")...)
			if anyOf(grantees, groups+"AllUsers", groups+"AuthenticatedUsers") {
				in.report("a grant opens the bucket to everyone")
			}
		}
		publicStatements(in)
	case "gcp.storage.BucketIAMMember", "gcp.storage.BucketIAMBinding", "gcp.storage.BucketAccessControl":
		if anyOf(in.each(in.Inputs, "member", "members", "entity"), "allUsers", "allAuthenticatedUsers") {
			in.report("a member opens the bucket to everyone")
		}
	case "azure.storage.Container":
		if anyOf(in.each(in.Inputs, "containerAccessType"), "blob", "container") {
			in.report("containerAccessType opens the container to everyone")
		}
	}
}

func publicStatements(in *inspection) {
	policy := in.get(in.Inputs, "policy")
	if parsed, ok := policy.Document(); ok {
		policy = parsed
	}
	if policy.IsUnknown() {
		return
	}
	for _, statement := range in.each(policy, "Statement") {
		if in.get(statement, "Effect").Text() != "Allow" || !statement.Field("Condition").IsEmpty() {
			continue
		}
		principal := in.get(statement, "Principal")
		everyone := principal.Text() == "*" || anyOf(in.each(principal, "AWS"), "*")
		if everyone || !statement.Field("NotPrincipal").IsNull() {
			in.report("the bucket's policy allows everyone, with no condition")
		}
	}
}

func unencrypted(in *inspection) {
	require := func(v resource.Value, flag, label string) {
		if on := in.get(v, flag); on.Text() != "true" && !on.IsUnknown() {
			in.report("%s is not true", label+flag)
		}
	}
	// A copy takes its encryption from its origin, which no input shows.
	origins := []string{"replicateSourceDb", "snapshotIdentifier", "snapshotId", "restoreToPointInTime"}
	copied := slices.ContainsFunc(origins, func(name string) bool { return !in.Inputs.Field(name).IsNull() })
	flag := "encrypted"
	switch in.URN.Type().Short() {
	case "aws.rds.Instance", "aws.rds.Cluster", "aws.docdb.Cluster", "aws.neptune.Cluster":
		flag = "storageEncrypted"
	case "aws.ebs.Volume", "aws.efs.FileSystem":
	case "aws.ec2.Instance":
		for _, name := range []string{"rootBlockDevice", "ebsBlockDevices"} {
			for _, device := range in.each(in.Inputs, name) {
				require(device, flag, name+".")
			}
		}
		return
	default:
		return
	}
	if !in.Inputs.Field(flag).IsNull() || !copied && !in.Outputs.Field(flag).IsTrue() {
		require(in.Inputs, flag, "")
	}
}

func requiredTags(in *inspection) {
	wanted := in.each(in.Config, "tags")
	if len(wanted) == 0 || !in.Goal.Custom || in.URN.Type().IsProvider() {
		return
	}
	name := tagsInput(in.URN.Type())
	if name == "" {
		return
	}
	sources := []resource.Value{in.Inputs.Field(name)}
	if in.Provider != nil {
		defaults := in.Provider.Inputs.Field("defaultTags")
		if parsed, ok := defaults.Document(); ok {
			defaults = parsed
		}
		tags, _ := defaults.Get(resource.Keys("tags"))
		sources = append(sources, tags, in.Provider.Inputs.Field("defaultLabels"))
	}
	var missing []string
	for _, tag := range wanted {
		if !slices.ContainsFunc(sources, func(tags resource.Value) bool {
			v, _ := tags.Get(resource.Keys(tag.Text()))
			if v.IsUnknown() {
				in.verdict.Unknown = name
			}
			return v.IsUnknown() || v.Text() != ""
		}) {
			missing = append(missing, tag.Text())
		}
	}
	if missing != nil {
		in.report("%s lacks %s", name, strings.Join(missing, ", "))
	}
}

// tagsInput returns the input in which a type takes a map of tags, or "".
func tagsInput(kind resource.Type) string {
	entry, err := names.Lookup(string(kind))
	if err != nil {
		return ""
	}
	for _, name := range []string{"labels", "tags"} {
		if name == "labels" && kind.Package() == "aws" {
			continue
		}
		if f := entry.Fields.ByName(name); f != nil && f.Is(names.Input) && f.Type.Shape == names.ShapeMap {
			return name
		}
	}
	return ""
}

// stepBudget stops an up at the step that crosses a limit. The check of the whole stack would come too late, after
// the resources were created.
func stepBudget(in *inspection) {
	if !in.Preview && in.Cost.Priced() && in.Change.Pending() {
		budget(in)
	}
}

func budget(in *inspection) {
	unpriced := ""
	if in.Spend.Unpriced > 0 {
		unpriced = fmt.Sprintf(", not counting %d unpriced", in.Spend.Unpriced)
	}
	check := func(key, verb string, amount float64) {
		limit := in.Config.Field(key)
		if !limit.IsNull() && math.Round(amount*100) > math.Round(limit.Float()*100) {
			in.report("the monthly cost %s %s%s, and the limit is %s",
				verb, cost.Dollars(amount), unpriced, cost.Dollars(limit.Float()))
		}
	}
	check("monthly", "is", in.Spend.Monthly)
	check("increase", "rises by", in.Spend.Monthly-in.Spend.Before)
}
