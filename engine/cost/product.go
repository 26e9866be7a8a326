package cost

import (
	"regexp"
	"slices"
	"strings"
)

// product is the attributes of one product in an AWS price list, under their attributeName.
type product map[string]string

// regionPrefix starts a usage type outside us-east-1, and some within it: "USW2-", "EU-".
var regionPrefix = regexp.MustCompile(`^([A-Z]{3,4}[0-9]+|EU)-`)

// itemsByUsage has the products that their usage type alone identifies.
var itemsByUsage = map[string]string{
	"NatGateway-Hours":              "nat-gateway",
	"PublicIPv4:InUseAddress":       "public-ipv4",
	"AmazonEKS-Hours:perCluster":    "eks-cluster",
	"Fargate-vCPU-Hours:perCPU":     "fargate/vcpu",
	"Fargate-GB-Hours":              "fargate/gb",
	"Fargate-ARM-vCPU-Hours:perCPU": "fargate/vcpu/arm64",
	"Fargate-ARM-GB-Hours":          "fargate/gb/arm64",
	"EBS:VolumeP-IOPS.piops":        "ebs-iops/io1",
	"EBS:VolumeP-IOPS.io2":          "ebs-iops/io2",
	"EBS:VolumeP-IOPS.gp3":          "ebs-iops/gp3",
	"EBS:VolumeP-Throughput.gp3":    "ebs-throughput/gp3",
	"RDS:PIOPS":                     "rds-iops/io1",
	"RDS:Multi-AZ-PIOPS":            "rds-iops/io1/multi-az",
	"RDS:GP3-PIOPS":                 "rds-iops/gp3",
	"RDS:Multi-AZ-GP3-PIOPS":        "rds-iops/gp3/multi-az",
}

var (
	databaseEngines = map[string]string{"PostgreSQL": "postgres", "MySQL": "mysql", "MariaDB": "mariadb"}
	databaseVolumes = map[string]string{
		"General Purpose": "gp2", "General Purpose-GP3": "gp3", "Provisioned IOPS": "io1", "Magnetic": "standard",
	}
	databaseZones = map[string]string{"Single-AZ": "", "Multi-AZ": "/multi-az"}
	balancers     = map[string]string{
		"Load Balancer": "lb/classic", "Load Balancer-Application": "lb/application",
		"Load Balancer-Network": "lb/network", "Load Balancer-Gateway": "lb/gateway",
	}
)

// is reports whether an attribute has one of the values, or is absent, as it is from older lists.
func (p product) is(name string, values ...string) bool {
	return p[name] == "" || slices.Contains(values, p[name])
}

// item returns what the book calls the product, or "".
func (p product) item() string {
	if !p.is("locationtype", "AWS Region") || !p.is("databaseengine", "Any", "PostgreSQL", "MySQL", "MariaDB") {
		return ""
	}
	usage := regionPrefix.ReplaceAllString(p["usagetype"], "")
	zones, plainZones := databaseZones[p["deploymentoption"]]
	switch family := p["productfamily"]; {
	case itemsByUsage[usage] != "":
		return itemsByUsage[usage]
	case usage == "LoadBalancerUsage":
		return balancers[family]
	case strings.HasPrefix(family, "Compute Instance"):
		plainLinux := p["operatingsystem"] == "Linux" && p.is("preinstalledsw", "NA") &&
			p.is("licensemodel", "No License required")
		onDemand := p.is("tenancy", "Shared") && p.is("capacitystatus", "Used") && p.is("marketoption", "OnDemand")
		if plainLinux && onDemand {
			return named("ec2/", p["instancetype"], "")
		}
	case family == "Storage":
		return named("ebs/", p["volumeapiname"], "")
	case family == "Database Storage" && plainZones:
		return named("rds-storage/", databaseVolumes[p["volumetype"]], zones)
	case family == "Database Instance" && plainZones:
		if kind, _, _ := strings.Cut(usage, ":"); kind == "" || kind == "InstanceUsage" || kind == "Multi-AZUsage" {
			return named("rds/", databaseEngines[p["databaseengine"]], "/"+p["instancetype"]+zones)
		}
	}
	return ""
}

func named(prefix, name, suffix string) string {
	if name == "" {
		return ""
	}
	return prefix + name + suffix
}
