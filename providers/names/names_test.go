package names

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/cairn/cairn/state/resource"
)

// entryOf finds a member as a program spells it: "aws.s3.Bucket".
func entryOf(t testing.TB, spelling string) *Entry {
	t.Helper()
	parts := strings.Split(spelling, ".")
	p := ByName(parts[0])
	member, err := p.Member(strings.Join(parts[1:len(parts)-1], ""), parts[len(parts)-1])
	if err != nil {
		t.Fatal(err)
	}
	e, err := Lookup(member.Token)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func fieldAt(o *Object, path string) (f *Field, natives string) {
	for name := range strings.SplitSeq(path, ".") {
		if f = o.ByName(name); f == nil {
			return nil, ""
		}
		o, natives = f.Type.Inner(), natives+"."+f.Native
	}
	return f, natives
}

func TestTypesAndAttributes(t *testing.T) {
	for _, test := range [][3]string{
		{"aws.rds.Instance", "dbName", "aws_db_instance.db_name"},
		{"aws.ec2.Instance", "ebsBlockDevices.volumeSize", "aws_instance.ebs_block_device.volume_size"},
		{"aws.ec2.getAmi", "filters.values", "aws_ami.filter.values"},
		{"aws.lambda.Function", "name", "aws_lambda_function.function_name"},
		{"aws.lambda.Function", "code", "aws_lambda_function.filename"},
		{"aws.s3.BucketWebsiteConfiguration", "routingRules", "aws_s3_bucket_website_configuration.routing_rule"},
		{"aws.s3.BucketWebsiteConfiguration", "routingRuleDetails", "aws_s3_bucket_website_configuration.routing_rules"},
		{"aws.s3.BucketObjectv2", "source", "aws_s3_object.source"},
		{"aws.dynamodb.Table", "globalSecondaryIndexes", "aws_dynamodb_table.global_secondary_index"},
		{"aws.wafv2.WebAcl", "rules.statement.orStatement.statements.andStatement", "aws_wafv2_web_acl.rule.statement.or_statement.statement.and_statement"},
		{"aws.Provider", "defaultTags.tags", ".default_tags.tags"},
		{"azure.core.ResourceGroup", "location", "azurerm_resource_group.location"},
		{"azure.storage.Account", "staticWebsite.error404Document", "azurerm_storage_account.static_website.error_404_document"},
		{"gcp.storage.Bucket", "pulumiLabels", "google_storage_bucket.terraform_labels"},
		{"gcp.privilegedaccessmanager.Entitlement", "entitlementId", "google_privileged_access_manager_entitlement.entitlement_id"},
		{"hcloud.Firewall", "rules.sourceIps", "hcloud_firewall.rule.source_ips"},
		{"hcloud.Server", "ipv4Address", "hcloud_server.ipv4_address"},
		{"cloudflare.DnsRecord", "zoneId", "cloudflare_dns_record.zone_id"},
		{"cloudflare.Ruleset", "rules.expression", "cloudflare_ruleset.rules.expression"},
		{"cloudflare.WorkersScript", "scriptName", "cloudflare_workers_script.script_name"},
		{"digitalocean.Droplet", "dropletUrn", "digitalocean_droplet.urn"},
		{"openstack.compute.Instance", "networks", "openstack_compute_instance_v2.network"},
		{"tls.SelfSignedCert", "subject.commonName", "tls_self_signed_cert.subject.common_name"},
		{"vault.kv.getSecretV2", "dataJson", "vault_kv_secret_v2.data_json"},
	} {
		e := entryOf(t, test[0])
		if _, natives := fieldAt(e.Fields, test[1]); e.Native+natives != test[2] {
			t.Errorf("%s.%s is %s, want %s", test[0], test[1], e.Native+natives, test[2])
		}
	}
}

func TestFactsOfFields(t *testing.T) {
	for at, holds := range map[[2]string]func(*Field) bool{
		{"aws.iam.Role", "assumeRolePolicy"}:      func(f *Field) bool { return f.Is(Document | Required) },
		{"aws.s3.BucketPolicy", "policy"}:         func(f *Field) bool { return f.Is(Document) },
		{"aws.iam.RolePolicyAttachment", "role"}:  func(f *Field) bool { return f.Is(Reference) && !f.Is(Document) },
		{"aws.ec2.Instance", "instanceType"}:      func(f *Field) bool { return f.Type.Shape == ShapeString && f.Flags&(Reference|Document) == 0 },
		{"aws.ec2.Instance", "rootBlockDevice"}:   func(f *Field) bool { return f.Type.Shape == ShapeObject },
		{"aws.ec2.Instance", "arn"}:               func(f *Field) bool { return f.Is(Present) && !f.Is(Input) },
		{"aws.route53.Record", "aliases"}:         func(f *Field) bool { return f.Type.Shape == ShapeList },
		{"aws.ec2.SecurityGroup", "description"}:  func(f *Field) bool { return f.Default == "Managed by Pulumi" },
		{"aws.lambda.Function", "code"}:           func(f *Field) bool { return *f.Asset == Asset{Archive: true, Hash: "source_code_hash"} },
		{"aws.s3.BucketObject", "source"}:         func(f *Field) bool { return *f.Asset == Asset{} },
		{"aws.Provider", "region"}:                func(f *Field) bool { return slices.Contains(f.DefaultEnv, "AWS_REGION") },
		{"random.RandomPassword", "result"}:       func(f *Field) bool { return f.Is(Secret) },
		{"hcloud.Server", "firewallIds"}:          func(f *Field) bool { return f.Type.Elem.Shape == ShapeNumber },
		{"postgresql.Provider", "connectTimeout"}: func(f *Field) bool { return f.Default == 180.0 },
		{"aws.Provider", "skipRegionValidation"}:  func(f *Field) bool { return f.Default == true },
		{"aws.ec2.SecurityGroup", "ingress.self"}: func(f *Field) bool { return f.Type.Shape == ShapeBool },
		{"aws.s3.Bucket", "versioning"}:           func(f *Field) bool { return f.Is(Deprecated) },
		{"aws.lambda.Function", "environment"}:    func(f *Field) bool { return f.Type.Object.ByName("variables").Type.Shape == ShapeMap },
	} {
		if f, _ := fieldAt(entryOf(t, at[0]).Fields, at[1]); f == nil || !holds(f) {
			t.Errorf("%v is %+v", at, f)
		}
	}
	if !slices.Contains(entryOf(t, "aws.lambda.Runtime").Values, EnumValue{"NodeJS22dX", "nodejs22.x"}) {
		t.Error("aws.lambda.Runtime lacks NodeJS22dX")
	}
	for spelling, order := range map[string]Order{"aws.ec2.Vpc": CreateFirst, "aws.ec2.SecurityGroupRule": DeleteFirst, "local.File": OrderByName} {
		if got := entryOf(t, spelling).Order; got != order {
			t.Errorf("%s has the order %q", spelling, got)
		}
	}
}

func TestAutomaticNames(t *testing.T) {
	type args = map[string]any
	for _, test := range []struct {
		class, name string
		inputs      args
		want        string
	}{
		{"aws.iam.Role", "Web", nil, `name=Web-[0-9a-f]{7}`},
		{"aws.iam.Role", "web", args{"name": "x"}, ``},
		{"aws.iam.Role", "web", args{"namePrefix": "x"}, ``},
		{"aws.iam.Role", strings.Repeat("x", 57), nil, `name=.*longer than the 64 characters.*`},
		{"aws.s3.Bucket", "Site", nil, `bucket=site-[0-9a-f]{7}`},
		{"aws.s3.BucketObject", "a/index.html", nil, `key=a/index.html`},
		{"aws.sqs.Queue", "jobs", args{"fifoQueue": true}, `name=jobs-[0-9a-f]{7}\.fifo`},
		{"aws.rds.Instance", "db", nil, `identifier=db[0-9a-f]{7}`},
		{"aws.kms.Alias", "key", nil, `name=alias/key-[0-9a-f]{7}`},
		{"aws.glue.CatalogDatabase", "Logs", nil, `name=logs_[a-z]{8}`},
		{"aws.route53.Record", "www", nil, ``},
		{"azure.storage.Account", "My-Data", nil, `name=mydata[0-9a-f]{8}`},
		{"hcloud.Server", "node-0", nil, `name=node-0-[0-9a-f]{7}`},
		{"cloudflare.Ruleset", "rules", nil, ``},
	} {
		e, inputs, got := entryOf(t, test.class), resource.From(test.inputs), ""
		urn := resource.NewURN("dev", "p", "", resource.Type(e.Token), test.name)
		if e.AutoName.Wanted(inputs) {
			name, err := e.AutoName.Generate(urn, inputs, [32]byte{1})
			if other, _ := e.AutoName.Generate(urn, inputs, [32]byte{2}); err == nil && (other == name) != e.AutoName.Verbatim {
				t.Errorf("%s: two seeds give %s and %s", test.class, name, other)
			}
			got = e.AutoName.Field + "=" + name
			if err != nil {
				got += err.Error()
			}
		}
		if !regexp.MustCompile("^" + test.want + "$").MatchString(got) {
			t.Errorf("%s %s: got %q, want %s", test.class, test.name, got, test.want)
		}
	}
}

func TestWhatIsNotThereIsNamed(t *testing.T) {
	aws := ByName("aws")
	fault := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		`aws.s3 has no member "Buckit"; did you mean Bucket`:          fault(aws.Member("s3", "Buckit")),
		`did you mean aws.ec2.NatGateway?`:                            fault(aws.Member("sqs", "NatGateway")),
		`has no module "lamda"; did you mean lambda`:                  fault(aws.Members("lamda")),
		`did you mean aws:s3/bucket:Bucket?`:                          fault(Lookup("aws:s3/Bucket:Bucket")),
		`Cairn has no package "awz"`:                                  fault(Lookup("awz:s3/bucket:Bucket")),
		`Vpc has no input "cidr_block"; did you mean cidrBlock?`:      fault(entryOf(t, "aws.ec2.Vpc").Fields.Input("Vpc", "cidr_block")),
		`Vpc has no input "arn"`:                                      fault(entryOf(t, "aws.ec2.Vpc").Fields.Input("Vpc", "arn")),
		`aws.ecr.getCredentials is not supported: hashicorp/aws 6.46`: fault(Lookup("aws:ecr/getCredentials:getCredentials")),
		`command.remote.CopyFile is not supported: pass the file`:     fault(Lookup("command:remote:CopyFile")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if e, err := Lookup("aws:s3:Bucket"); err != nil || e.Token != "aws:s3/bucket:Bucket" {
		t.Errorf("a short token gives %v, %v", e, err)
	}
}

func TestImports(t *testing.T) {
	for path, want := range map[string]string{
		"@pulumi/aws": "aws/", "@pulumi/aws/s3": "aws/s3", "@pulumiverse/time": "time/", "@cairn/local": "cairn/local",
		"@pulumi/awsx": "", "@pulumi/pulumi": "",
	} {
		got := ""
		if p, module := ByImport(path); p != nil {
			got = p.Name + "/" + module
		}
		if got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
}

// TestEveryEntryReads also keeps the counts in the manual true.
func TestEveryEntryReads(t *testing.T) {
	manual, err := os.ReadFile("../../docs/packages.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range Packages() {
		if _, err := p.Provider(); err != nil {
			t.Fatal(err)
		}
		all, mapped := map[Kind]int{}, map[Kind]int{}
		for token, kind := range p.tokens {
			all[kind]++
			e, err := p.Entry(token)
			if err != nil && !strings.Contains(err.Error(), "is not supported") {
				t.Errorf("%s: %v", token, err)
			}
			if err == nil {
				mapped[kind]++
				if reserved := e.Kind == KindResource && (e.Fields.ByName("id") != nil || e.Fields.ByName("urn") != nil); reserved || e.Token != token {
					t.Errorf("%s reads as %+v", token, e)
				}
			}
		}
		row := fmt.Sprintf("| `%s` | %s | `%s` %s | %d of %d | %d of %d |",
			p.Import, p.SDK, p.Source, p.Version, mapped[KindResource], all[KindResource], mapped[KindFunction], all[KindFunction])
		if p.Source != "" && !strings.Contains(string(manual), row) {
			t.Errorf("docs/packages.md lacks the row\n%s", row)
		}
	}
}

type fakeSchema map[string][]Attribute

func (s fakeSchema) Types(Kind) []string { return []string{"acme_config_map", "acme_provider"} }

func (s fakeSchema) Attributes(_ Kind, native string) ([]Attribute, error) {
	if attributes, ok := s[native]; ok {
		return attributes, nil
	}
	return nil, errors.New("unreadable")
}

func TestDerive(t *testing.T) {
	name := []Attribute{{Name: "host_name", Type: cty.String, Required: true}}
	p := Derive("acme", "acme/acme", "1.0.0", fakeSchema{"acme_config_map": {
		{Name: "id", Type: cty.String, Optional: true, Computed: true},
		{Name: "urn", Type: cty.String, Computed: true},
		{Name: "binary_data", Type: cty.Map(cty.String), Optional: true, Sensitive: true},
		{Name: "metadata", Nesting: NestList, MaxItems: 1, Nested: name, Required: true},
		{Name: "rule", Nesting: NestList, Nested: name, Optional: true},
	}})
	members, _ := p.Members("")
	var exported []string
	for _, m := range members {
		exported = append(exported, m.Name)
	}
	if want := []string{"Provider", "ConfigMap", "Provider_", "getConfigMap", "getProvider"}; !slices.Equal(exported, want) {
		t.Fatalf("exports %v", exported)
	}
	e, err := p.Entry(members[1].Token)
	if err != nil || e.Native != "acme_config_map" || !slices.Equal(e.Outputs(), []string{"binaryData", "configMapUrn", "metadata", "rule"}) {
		t.Fatalf("got %+v, %v", e, err)
	}
	if f, _ := fieldAt(e.Fields, "metadata.hostName"); !f.Is(Required) || e.Fields.ByName("metadata").Type.Shape != ShapeObject ||
		e.Fields.ByName("rule").Type.Shape != ShapeList || !e.Fields.ByNative("binary_data", Output).Is(Secret) {
		t.Errorf("fields are %+v", e.Fields)
	}
	if _, err := p.Entry(members[2].Token); err == nil {
		t.Error("an unreadable type gave no error")
	}
}

func BenchmarkFirstLookup(b *testing.B) {
	for b.Loop() {
		t := &table{open: func() ([]byte, error) { return tables.ReadFile("tables/aws.zip") }}
		if _, err := (&Package{list: t.list, read: t.read}).Entry("aws:ec2/instance:Instance"); err != nil {
			b.Fatal(err)
		}
	}
}
