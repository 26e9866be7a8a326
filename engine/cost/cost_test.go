package cost_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

type fields = map[string]any

const (
	instance = "aws:ec2/instance:Instance"
	database = "aws:rds/instance:Instance"
	volume   = "aws:ebs/volume:Volume"
	nodes    = "aws:eks/nodeGroup:NodeGroup"
	service  = "aws:ecs/service:Service"
)

func urn(kind resource.Type, name string) resource.URN {
	return resource.NewURN("dev", "p", "", kind, name)
}

func TestEveryBundledPriceHasItsProvenance(t *testing.T) {
	prices := cost.Bundled().Prices()
	if len(prices) < 1000 {
		t.Fatalf("the book has %d prices", len(prices))
	}
	for _, p := range prices {
		if _, err := time.Parse(time.DateOnly, p.Date); err != nil || p.Source == "" || p.Region == "" ||
			p.Monthly <= 0 {
			t.Errorf("%+v", p)
		}
	}
}

func TestEstimates(t *testing.T) {
	var stack cost.Stack
	stack.Add(&cost.Resource{URN: urn("aws:ecs/taskDefinition:TaskDefinition", "api"), Inputs: resource.From(fields{"family": "api", "cpu": "1 vCPU", "memory": "2048"})})
	root, two := fields{"volumeType": "gp3", "volumeSize": 10}, fields{"desiredSize": 2}
	book := cost.Bundled().Override([]project.Price{
		{Item: "ec2/t3.small", Region: "eu-west-1", Amount: 0.01, Hourly: true},
		{Type: "hcloud.Server", When: resource.From(fields{"serverType": "cx23"}), Amount: 4},
	})
	for _, c := range []struct {
		kind           resource.Type
		inputs         fields
		want, unpriced string
	}{
		{instance, fields{"instanceType": "t3.micro", "rootBlockDevice": root}, "$8.39", ""},
		{instance, fields{"instanceType": "t3.micro"}, "$7.59", "root volume"},
		{instance, fields{"instanceType": "t3.micro", "region": "eu-west-1"}, "$8.32", "root volume"},
		{instance, fields{"instanceType": "t3.micro", "region": "af-south-1"}, "$0.00", "no price for ec2/t3.micro in af-south-1"},
		{instance, fields{"instanceType": "t3.small", "region": "eu-west-1"}, "$7.30", "root volume"},
		{instance, fields{"instanceType": "t3.micro", "region": resource.Unknown()}, "$0.00", "region is not known"},
		{instance, fields{"instanceType": resource.Unknown(), "rootBlockDevice": root}, "$0.80", "instanceType is not known"},
		{instance, fields{"instanceType": resource.String("t3.micro").AsSecret()}, "$0.00", "instanceType is secret"},
		{instance, fields{"instanceType": "t3.micro", "tenancy": "dedicated"}, "$0.00", "dedicated"},
		{volume, fields{"type": "gp3", "size": 40, "iops": 4000, "throughput": 130}, "$8.40", ""},
		{database, fields{"engine": "mysql", "instanceClass": "db.t3.large", "allocatedStorage": 30, "multiAz": true}, "$205.46", ""},
		{database, fields{"engine": "mysql", "instanceClass": "db.t3.large", "allocatedStorage": 100, "iops": 1200}, "$231.78", ""},
		{database, fields{"engine": "oracle-ee", "instanceClass": "db.t3.large", "allocatedStorage": 20}, "$2.30", "rds/oracle-ee"},
		{"aws:lb/loadBalancer:LoadBalancer", fields{}, "$16.43", ""},
		{service, fields{"launchType": "FARGATE", "taskDefinition": "api", "desiredCount": 2}, "$72.08", ""},
		{service, fields{"launchType": "FARGATE", "taskDefinition": "other"}, "$0.00", "not in this stack"},
		{service, fields{"capacityProviderStrategies": []any{fields{"capacityProvider": "FARGATE_SPOT"}}}, "$0.00", "on-demand Fargate"},
		{nodes, fields{"scalingConfig": two, "instanceTypes": []any{"t3.micro", "m5.large"}}, "$15.18", "volumes"},
		{nodes, fields{"scalingConfig": two}, "$60.74", "volumes"},
		{nodes, fields{"scalingConfig": two, "launchTemplate": fields{"id": "lt-1"}}, "$0.00", "instanceTypes is not set"},
		{nodes, fields{"scalingConfig": two, "instanceTypes": resource.List(resource.String("t3.micro")).AsSecret()}, "$0.00", "is secret"},
		{nodes, fields{"scalingConfig": two, "capacityType": "SPOT"}, "$0.00", "spot"},
		{"hcloud:index/server:Server", fields{"serverType": "cx23"}, "$4.00", ""},
		{"hcloud:index/server:Server", fields{"serverType": "cx43"}, "$0.00", "no price for hcloud.Server"},
	} {
		e := book.Estimate(&cost.Resource{URN: urn(c.kind, "x"), Inputs: resource.From(c.inputs), Region: "us-east-1"}, &stack)
		unpriced := strings.Join(e.Unpriced, "; ")
		if cost.Dollars(e.Monthly) != c.want || !strings.Contains(unpriced, c.unpriced) ||
			(unpriced == "") != (c.unpriced == "") {
			t.Errorf("%s %v: %s, unpriced %q; want %s, %q", c.kind, c.inputs, cost.Dollars(e.Monthly), unpriced, c.want, c.unpriced)
		}
	}
}

func TestReview(t *testing.T) {
	sized := func(kind string) resource.Value {
		if kind == "" {
			return resource.Null()
		}
		return resource.From(fields{"instanceType": kind, "region": "us-east-1"})
	}
	change := func(name string, op plan.Op, before, after string, held plan.Hold) *plan.Change {
		return &plan.Change{Key: plan.Key(name), URN: urn(instance, name), Role: plan.Object, Op: op, Before: sized(before), After: sized(after), Held: held}
	}
	report := cost.Bundled().Review([]*plan.Change{
		change("grown", plan.Update, "t3.micro", "t3.small", ""),
		change("gone", plan.Delete, "m5.large", "", ""),
		change("held", plan.Update, "t3.micro", "m5.large", plan.Excluded),
		change("never", plan.Create, "", "m5.large", plan.Excluded),
		change("exotic", plan.Update, "m5.large", "z99.huge", ""),
	})
	if got := fmt.Sprint(cost.Dollars(report.Before), " ", cost.Dollars(report.After), " ", cost.Dollars(report.Delta)); got != "$155.34 $22.78 -$62.49" {
		t.Errorf("before, after and change are %s", got)
	}
	if _, known := report.Of("exotic").Delta(); known || report.Of("never") != nil {
		t.Errorf("a move to a type without a price counts as a saving, or a held create has a cost")
	}
}

const offerCSV = `"FormatVersion","v1.0"
"Publication Date","2030-01-02T03:04:05Z"
"OfferCode","Mixed"
"SKU","TermType","StartingRange","Unit","PricePerUnit","Currency","Product Family","Location Type","Instance Type","Operating System","Pre Installed S/W","Database Engine","Deployment Option","usageType"
"A","OnDemand","0","Hrs","0.1","USD","Compute Instance","AWS Region","x1.big","Linux","NA","","","EU-BoxUsage:x1.big"
"A","Reserved","0","Hrs","0.05","USD","Compute Instance","AWS Region","x1.big","Linux","NA","","","EU-BoxUsage:x1.big"
"B","OnDemand","0","Hrs","0.9","USD","Compute Instance","AWS Region","x1.big","Linux","SQL Std","","","EU-BoxUsage:x1.big"
"C","OnDemand","0","Hrs","0.8","USD","Compute Instance","AWS Local Zone","x1.big","Linux","NA","","","EU-BoxUsage:x1.big"
"D","OnDemand","0","Hrs","0.0","USD","Compute Instance","AWS Region","x1.none","Linux","NA","","","EU-BoxUsage:x1.none"
"E","OnDemand","0","Hrs","0.2","USD","Database Instance","AWS Region","db.x1","","","PostgreSQL","Multi-AZ","EU-Multi-AZUsage:db.x1"
"F","OnDemand","0","GiBps-mo","51.2","USD","Provisioned Throughput","AWS Region","","","","","","EUW2-EBS:VolumeP-Throughput.gp3"
"G","OnDemand","0","Hrs","0.04","USD","NAT Gateway","AWS Region","","","","","","EU-NatGateway-Hours"
"H","OnDemand","0","Hrs","0.05","USD","NAT Gateway","AWS Region","","","","","","EU-NatGateway-Hours"
`

const offerJSON = `{"formatVersion": "v1.0", "offerCode": "AmazonECS", "publicationDate": "2030-01-02T03:04:05Z",
"products": {"A": {"sku": "A", "productFamily": "Compute", "attributes": {"usagetype": "USW2-Fargate-GB-Hours", "regionCode": "us-west-2"}}},
"terms": {"OnDemand": {"A": {"A.1": {"priceDimensions": {"A.1.1": {"unit": "hours", "beginRange": "0", "pricePerUnit": {"USD": "0.01"}}}}}},
"Reserved": {"A": {"A.2": {"priceDimensions": {"A.2.1": {"unit": "hours", "pricePerUnit": {"USD": "0.001"}}}}}}}}`

func TestPriceLists(t *testing.T) {
	fromCSV := []string{"ebs-throughput/gp3 eu-west-1 $0.05", "ec2/x1.big eu-west-1 $73.00", "rds/postgres/db.x1/multi-az eu-west-1 $146.00"}
	for text, want := range map[string][]string{
		offerCSV: fromCSV, "\uFEFF" + strings.ReplaceAll(offerCSV, "\n", "\r\n"): fromCSV, offerJSON: {"fargate/gb us-west-2 $7.30"},
	} {
		prices, err := cost.ReadPriceList(strings.NewReader(text), "eu-west-1")
		stored, _ := new(cost.Book).With(prices).Marshal("")
		book, _ := cost.ParseBook(stored)
		var got []string
		for _, p := range book.Prices() {
			got = append(got, p.Item+" "+p.Region+" "+cost.Dollars(p.Monthly))
			if p.Date != "2030-01-02" || !strings.HasPrefix(p.Source, "AWS Price List") {
				t.Errorf("%+v", p)
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	for _, bad := range []string{"", "<html>", "{}", offerCSV[:len(offerCSV)-30], offerJSON[:len(offerJSON)-30], offerCSV} {
		if _, err := cost.ReadPriceList(strings.NewReader(bad), ""); err == nil {
			t.Errorf("%.30q is accepted", bad)
		}
	}
}
