package host_test

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

const (
	bucket        = "aws:s3/bucket:Bucket"
	bucketObject  = "aws:s3/bucketObjectv2:BucketObjectv2"
	role          = "aws:iam/role:Role"
	vpc           = "aws:ec2/vpc:Vpc"
	securityGroup = "aws:ec2/securityGroup:SecurityGroup"
)

// cloud is the aws provider and the moto server that it talks to.
type cloud struct {
	*rig
	url string
}

func TestAWS(t *testing.T) {
	testbed.Providers(t, "aws")
	address, env := testbed.Moto(t)
	r := open(t, "aws", fields{"s3UsePathStyle": "true", "skipMetadataApiCheck": true, "defaultTags": `{"tags": {"Cost_Centre": "web"}}`}, env...)
	for name, test := range map[string]func(cloud){
		"settings": cloud.settings, "bucket": cloud.bucket, "role": cloud.role, "network": cloud.network,
		"assets": cloud.assets, "lambda": cloud.lambda, "names": cloud.names,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(cloud{r.in(t), address})
		})
	}
}

func (c cloud) get(path string) string {
	request := must(http.NewRequest(http.MethodGet, c.url+path, nil))(c)
	service := "s3"
	if path[1] == '?' {
		service = "ec2"
	}
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=testing/20300101/us-east-1/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	response, err := http.DefaultClient.Do(request)
	c.ok(err)
	defer response.Body.Close()
	c.is(response.Status, "200 OK")
	return string(must(io.ReadAll(response.Body))(c))
}

func (c cloud) matches(v resource.Value, pattern string) {
	c.Helper()
	if !regexp.MustCompile("^" + pattern + "$").MatchString(v.Text()) {
		c.Errorf("got %v, want %s", v, pattern)
	}
}

// movedIn checks that an object plans no change when all that is left of it is what Pulumi stores.
func (c cloud) movedIn(token string, object *resource.Object, inputs fields) {
	c.Helper()
	c.unchanged(token, &resource.Object{ID: object.ID, Inputs: object.Inputs, Outputs: object.Outputs}, inputs)
	older := object.Outputs.Without("region").Without("forceDestroy")
	c.unchanged(token, &resource.Object{ID: object.ID, Inputs: object.Inputs, Outputs: older}, inputs)
}

func (c cloud) settings() {
	setup := must(c.host.Resolve(c.Context(), providers.Setup{Package: "aws", Config: resource.From(fields{"secretKey": "plain"})}))(c)
	c.is(setup.Config, `{"region":"us-east-1","secretKey":"[secret]"}`)
	c.is(setup.Anchors, "[region]")
	zones := must(c.Invoke(c.Context(), "aws:index/getAvailabilityZones:getAvailabilityZones", resource.Null()))(c)
	c.is(zones.Field("names").Index(0), `"us-east-1a"`)
}

// createBucket applies twice, because moto drops the tags that come with a bucket's create.
func (c cloud) createBucket(inputs fields) *resource.Object {
	made := c.apply(bucket, nil, c.plan(bucket, nil, inputs))
	made = c.apply(bucket, made, c.plan(bucket, made, inputs))
	c.unchanged(bucket, made, inputs)
	return made
}

func (c cloud) bucket() {
	inputs := fields{"tags": fields{"My_Key": "a"}}
	c.is(c.plan(bucket, nil, inputs).Distinct, "true")
	c.is(c.plan(bucket, nil, fields{"bucket": "fixed"}).Distinct, "false")
	made := c.createBucket(inputs)
	c.matches(made.ID, "thing-[0-9a-f]{7}")
	c.is(made.Outputs.Field("tagsAll"), `{"Cost_Centre":"web","My_Key":"a"}`)
	c.movedIn(bucket, made, inputs)
	c.is(c.adopt(bucket, made.ID.Text()).Inputs.Field("tags"), `{"My_Key":"a"}`)

	// What a sibling resource sets shows in the bucket's own blocks, and is no drift.
	c.create("aws:s3/bucketVersioning:BucketVersioning", fields{"bucket": made.ID, "versioningConfiguration": fields{"status": "Enabled"}})
	reading := c.read(bucket, made)
	c.is(reading.Live.Outputs.Field("versioning").Field("enabled"), "true")
	c.is(drift(reading), "[]")

	proposal := c.plan(bucket, made, fields{"tags": fields{"My_Key": "b"}})
	c.is(changes(proposal), "[tags.My_Key tagsAll.My_Key]")
	c.destroy(bucket, c.apply(bucket, made, proposal))
}

func trust(service string) fields {
	return fields{"Version": "2012-10-17", "Statement": []any{fields{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": fields{"Service": service}}}}
}

func (c cloud) role() {
	inputs := fields{"name": "worker", "assumeRolePolicy": trust("ec2.amazonaws.com")}
	c.is(must(c.Find(c.Context(), urn(role), resource.From(inputs)))(c), "<nil>")
	made := c.create(role, inputs)
	c.unchanged(role, must(c.Find(c.Context(), urn(role), made.Inputs))(c), inputs)
	c.movedIn(role, made, inputs)
	c.adopt(role, "worker")

	inputs["assumeRolePolicy"], inputs["tags"] = strings.ReplaceAll(resource.From(inputs["assumeRolePolicy"]).String(), ",", ",\n  "), fields{}
	c.unchanged(role, made, inputs)
	inputs["assumeRolePolicy"] = fields{"Statement": resource.Unknown()}
	c.is(c.plan(role, made, inputs).After.Field("assumeRolePolicy"), `"[unknown]"`)
	c.destroy(role, made)
}

func (c cloud) network() {
	network := c.create(vpc, fields{"cidrBlock": "10.1.0.0/16", "enableDnsSupport": false})
	c.is(c.plan(vpc, network, fields{"cidrBlock": "10.2.0.0/16"}).Replace, "[cidrBlock]")
	c.is(c.plan(vpc, nil, network.Inputs).Distinct, "true")
	c.is(c.adopt(vpc, network.ID.Text()).Inputs.Field("enableDnsSupport"), "false")
	if _, err := c.Find(c.Context(), urn(vpc), network.Inputs); !errors.Is(err, providers.ErrNoIdentity) {
		c.Errorf("finding a VPC gave %v", err)
	}

	rule := func(port int) fields {
		return fields{"protocol": "tcp", "fromPort": port, "toPort": port, "cidrBlocks": []any{"10.1.0.0/16"}}
	}
	inputs := fields{"vpcId": network.ID, "ingress": []any{rule(80), rule(443)}}
	group := c.create(securityGroup, inputs)
	c.is(group.Outputs.Field("description"), `"Managed by Pulumi"`)
	c.unchanged(securityGroup, group, fields{"vpcId": network.ID, "ingress": []any{rule(443), rule(80)}})
	c.movedIn(securityGroup, group, inputs)
	open := c.create(securityGroup, fields{"name": "open", "vpcId": network.ID, "egress": []any{fields{"protocol": "-1", "fromPort": 0, "toPort": 0, "self": true}}})
	c.is(c.adopt(securityGroup, open.ID.Text()).Inputs.Field("egress"), `[{"fromPort":0,"protocol":"-1","self":true,"toPort":0}]`)
	c.destroy(securityGroup, open)

	c.get("/?" + url.Values{
		"Action": {"AuthorizeSecurityGroupIngress"}, "Version": {"2016-11-15"}, "GroupId": {group.ID.Text()}, "IpPermissions.1.IpProtocol": {"tcp"},
		"IpPermissions.1.FromPort": {"22"}, "IpPermissions.1.ToPort": {"22"}, "IpPermissions.1.IpRanges.1.CidrIp": {"0.0.0.0/0"},
	}.Encode())
	reading := c.read(securityGroup, group)
	if found := resource.Diff(reading.Recorded, reading.Live.Outputs); len(found) != 1 || found[0].New.Field("fromPort").Text() != "22" {
		c.Errorf("the added rule shows as %v", found)
	}
	ignoring := providers.PlanRequest{URN: urn(securityGroup), Inputs: resource.From(inputs), Prior: reading.Live, IgnoreChanges: []resource.Path{resource.Keys("ingress")}}
	c.is(must(c.Plan(c.Context(), ignoring))(c).Changed, "false")
	repair := c.plan(securityGroup, reading.Live, inputs)
	c.is(len(changes(repair)), "1")
	c.destroy(securityGroup, c.apply(securityGroup, reading.Live, repair))
	c.destroy(vpc, network)
}

func fileAsset(path string) fields {
	return fields{resource.SignatureKey: resource.AssetSignature, "path": path}
}
func textAsset(text string) fields {
	return fields{resource.SignatureKey: resource.AssetSignature, "text": text}
}

func (c cloud) assets() {
	site := c.createBucket(fields{"bucket": "site"})
	c.writeFile("page", "one")
	inputs := fields{"bucket": site.ID, "source": fileAsset("page")}
	page := c.create(bucketObject, inputs)
	c.is(c.get("/site/Thing"), "one")
	c.unchanged(bucketObject, page, fields{"bucket": site.ID, "source": textAsset("one")})
	c.movedIn(bucketObject, page, inputs)
	c.is(c.locate(bucketObject, fields{"bucket": "site", "key": "Thing", "source": textAsset("")}), `bucket="site" key="Thing"`)

	c.writeFile("page", "two")
	proposal := c.plan(bucketObject, page, inputs)
	c.is(changes(proposal), "[source.hash]")
	c.writeFile("page", "three")
	_, err := c.Apply(c.Context(), providers.ApplyRequest{URN: urn(bucketObject), Prior: page, Proposal: proposal})
	c.fails(err, "changed since it was planned")
	c.apply(bucketObject, page, c.plan(bucketObject, page, inputs))
	c.is(c.get("/site/Thing"), "three")
	if _, err := os.Stat(page.Native.Field("attributes").Field("source").Text()); !errors.Is(err, os.ErrNotExist) {
		c.Errorf("the staged asset was left behind: %v", err)
	}
}

func (c cloud) lambda() {
	const function = "aws:lambda/function:Function"
	c.ok(os.Mkdir(filepath.Join(c.dir, "app"), 0o700))
	c.writeFile("app/index.js", "exports.handler = () => 1")
	runner := c.create(role, fields{"name": "runner", "assumeRolePolicy": trust("lambda.amazonaws.com")})
	inputs := fields{
		"role": runner.Outputs.Field("arn"), "runtime": "nodejs22.x", "handler": "index.handler", "environment": fields{"variables": fields{"LOG_level": 2}},
		"code": fields{resource.SignatureKey: resource.ArchiveSignature, "assets": fields{".": fields{resource.SignatureKey: resource.ArchiveSignature, "path": "app"}}},
	}
	made := c.create(function, inputs)
	c.matches(made.Outputs.Field("name"), "Thing-[0-9a-f]{7}")
	c.is(made.Outputs.Field("environment"), `{"variables":{"LOG_level":"2"}}`)
	c.is(made.Outputs.Field("codeSha256"), made.Outputs.Field("sourceCodeHash").String())
	c.writeFile("app/index.js", "exports.handler = () => 2")
	c.is(changes(c.plan(function, made, inputs)), "[code.hash sourceCodeHash]")
}

func (c cloud) names() {
	const queue = "aws:sqs/queue:Queue"
	c.matches(c.plan(queue, nil, fields{"fifoQueue": true}).After.Field("name"), `Thing-[0-9a-f]{7}\.fifo`)
	c.is(c.plan(queue, nil, fields{"namePrefix": "jobs"}).After.Field("name"), `"[unknown]"`)
	seeded := must(c.Plan(c.Context(), providers.PlanRequest{URN: urn(queue), Seed: [32]byte{1}}))(c)
	c.is(seeded.After.Field("name").Equal(c.plan(queue, nil, fields{}).After.Field("name")), "false")

	_, err := c.Plan(c.Context(), providers.PlanRequest{URN: urn(vpc), Inputs: resource.From(fields{"cidrBlock": "ten"})})
	c.fails(err, "cidrBlock: ")
	_, err = c.Plan(c.Context(), providers.PlanRequest{URN: urn("aws:ec2/vpcc:Vpcc")})
	c.fails(err, "did you mean Vpc")
}
