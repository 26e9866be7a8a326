package cost

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

const taskDefinition resource.Type = "aws:ecs/taskDefinition:TaskDefinition"

// measureOf returns how a type's properties turn into items of the book, or nil.
func measureOf(kind resource.Type) func(*meter) {
	switch kind.Short() {
	case "aws.ec2.Instance":
		return instance
	case "aws.ebs.Volume":
		return func(m *meter) { volume(m, m.properties, "type", "size") }
	case "aws.rds.Instance":
		return database
	case "aws.ecs.Service":
		return service
	case "aws.lb.LoadBalancer", "aws.alb.LoadBalancer":
		return loadBalancer
	case "aws.elb.LoadBalancer":
		return flat("lb/classic", "data processed")
	case "aws.ec2.NatGateway":
		return natGateway
	case "aws.ec2.Eip":
		return flat("public-ipv4")
	case "aws.eks.Cluster":
		return flat("eks-cluster", "extended support")
	case "aws.eks.NodeGroup":
		return nodeGroup
	}
	return nil
}

func flat(item string, usage ...string) func(*meter) {
	return func(m *meter) {
		m.charge(item, 1)
		m.Usage = usage
	}
}

func natGateway(m *meter) {
	if m.get("availabilityMode").Text() == "regional" {
		m.leaveUnpriced("a regional NAT gateway is charged for each zone that it spreads to")
		return
	}
	flat("nat-gateway", "data processed")(m)
}

func loadBalancer(m *meter) {
	if kind, ok := m.text(m.properties, "loadBalancerType", "application"); ok {
		flat("lb/"+kind, "capacity units")(m)
	}
}

func instance(m *meter) {
	kind, known := m.text(m.properties, "instanceType", "")
	switch tenancy, ok := m.text(m.properties, "tenancy", "default"); {
	case !m.get("instanceMarketOptions").IsEmpty():
		m.leaveUnpriced("spot and capacity block prices are not in the book")
	case ok && tenancy != "default":
		m.leaveUnpriced("no price for %s tenancy", tenancy)
	case ok && known:
		m.charge("ec2/"+kind, 1)
	}
	m.Usage = []string{"data transfer", "an operating system other than Linux"}

	if root := m.block("rootBlockDevice"); root.get("volumeSize").IsNull() || root.get("volumeType").IsNull() {
		m.leaveUnpriced("the root volume, whose size or type comes from the image")
	} else {
		volume(m, root, "volumeType", "volumeSize")
	}
	// The outputs also list volumes that are attached by, and priced as, resources of their own.
	devices := m.inputs.Field("ebsBlockDevices")
	if devices.IsUnknown() {
		m.leaveUnpriced("ebsBlockDevices is not known until the deploy")
	}
	for _, device := range devices.Items() {
		volume(m, properties{inputs: device}, "volumeType", "volumeSize")
	}
}

// nodeGroup prices the first instance type, which EKS takes on demand for as long as there is capacity.
func nodeGroup(m *meter) {
	capacity, ok := m.text(m.properties, "capacityType", "ON_DEMAND")
	count, hasCount := m.number(m.block("scalingConfig"), "desiredSize", "")
	first := m.get("instanceTypes")
	if first.Len() > 0 {
		first = first.Index(0)
	}
	usual := "t3.medium"
	if !m.inputs.Field("launchTemplate").IsEmpty() {
		usual = "" // the template may name one
	}
	kind, hasKind := m.text(properties{inputs: resource.Map(nil).With("instanceTypes", first)}, "instanceTypes", usual)
	switch {
	case ok && capacity != "ON_DEMAND":
		m.leaveUnpriced("spot and capacity block prices are not in the book")
	case ok && hasCount && hasKind:
		m.charge("ec2/"+kind, count)
	}
	m.leaveUnpriced("the nodes' volumes")
	m.Usage = []string{"data transfer", "nodes beyond the desired size"}
}

// What a gp3 volume includes, and the IOPS above which io2 has other rates.
const (
	gp3IOPS, gp3Throughput = 3000, 125
	io2FirstTier           = 32000
)

func volume(m *meter, p properties, typeField, sizeField string) {
	kind, ok := m.text(p, typeField, "gp2")
	if !ok {
		return
	}
	if size, ok := m.number(p, sizeField, ""); ok {
		m.charge("ebs/"+kind, size)
	}
	switch {
	case kind == "gp3":
		m.chargeAbove(p, "iops", gp3IOPS, "ebs-iops/gp3")
		m.chargeAbove(p, "throughput", gp3Throughput, "ebs-throughput/gp3")
	case kind == "io2" && p.get("iops").Float() > io2FirstTier:
		m.leaveUnpriced("no price for more than %d IOPS on io2", io2FirstTier)
	case kind == "io1" || kind == "io2":
		m.chargeAbove(p, "iops", 0, "ebs-iops/"+kind)
	}
}

// An RDS gp3 volume of this many GB is striped, and includes more IOPS and throughput.
const stripedSize, stripedIOPS, stripedThroughput = 400, 12000, 500

func database(m *meter) {
	multiAZ, ok := m.text(m.properties, "multiAz", "false")
	if !ok {
		return
	}
	zones := ""
	if multiAZ == "true" {
		zones = "/multi-az"
	}
	engine, hasEngine := m.text(m.properties, "engine", "")
	if class, ok := m.text(m.properties, "instanceClass", ""); ok && hasEngine {
		m.charge("rds/"+strings.ToLower(engine)+"/"+class+zones, 1)
	}
	m.Usage = []string{"backups", "extended support"}

	usual := "gp2"
	if m.get("iops").Float() > 0 {
		usual = "io1"
	}
	kind, hasKind := m.text(m.properties, "storageType", usual)
	size, hasSize := m.number(m.properties, "allocatedStorage", "")
	if !hasKind || !hasSize {
		return
	}
	m.charge("rds-storage/"+kind+zones, size)
	iops, throughput := float64(gp3IOPS), float64(gp3Throughput)
	if size >= stripedSize {
		iops, throughput = stripedIOPS, stripedThroughput
	}
	switch kind {
	case "gp3":
		m.chargeAbove(m.properties, "iops", iops, "rds-iops/gp3"+zones)
		m.chargeAbove(m.properties, "storageThroughput", throughput, "rds-throughput/gp3"+zones)
	case "io1", "io2":
		m.chargeAbove(m.properties, "iops", 0, "rds-iops/"+kind+zones)
	}
}

// includedScratch is the GB of ephemeral storage that a Fargate task includes.
const includedScratch = 20

func service(m *meter) {
	if !onFargate(m.properties) {
		m.leaveUnpriced("only services on on-demand Fargate are priced")
		return
	}
	task, ok := m.task()
	if !ok {
		m.leaveUnpriced("its task definition is not in this stack")
		return
	}
	count, ok := m.number(m.properties, "desiredCount", "0")
	cpu, hasCPU := taskSize(m, task, "cpu", "vcpu")
	memory, hasMemory := taskSize(m, task, "memory", "gb")
	platform := task.block("runtimePlatform")
	system, hasSystem := m.text(platform, "operatingSystemFamily", "LINUX")
	architecture, hasArchitecture := m.text(platform, "cpuArchitecture", "X86_64")
	switch {
	case !ok || !hasCPU || !hasMemory || !hasSystem || !hasArchitecture:
		return
	case system != "LINUX":
		m.leaveUnpriced("no price for Fargate on %s", system)
		return
	}
	suffix := ""
	if architecture == "ARM64" {
		suffix = "/arm64"
	}
	m.charge("fargate/vcpu"+suffix, count*cpu)
	m.charge("fargate/gb"+suffix, count*memory)
	if task.block("ephemeralStorage").get("sizeInGib").Float() > includedScratch {
		m.leaveUnpriced("no price for ephemeral storage above %d GB", includedScratch)
	}
}

func onFargate(service properties) bool {
	strategies := service.get("capacityProviderStrategies")
	for _, strategy := range strategies.Items() {
		if strategy.Field("capacityProvider").Text() != "FARGATE" {
			return false
		}
	}
	return strategies.Len() > 0 || service.get("launchType").Text() == "FARGATE"
}

// taskSize reads a size in 1024ths ("512"), or in whole units ("0.5 vCPU", "2GB").
func taskSize(m *meter, task properties, name, unit string) (float64, bool) {
	text, ok := m.text(task, name, "")
	text, whole := strings.CutSuffix(strings.ToLower(text), unit)
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if ok && (err != nil || !(n > 0 && n < 1<<32)) {
		m.leaveUnpriced("the task's %s is not a size", name)
		return 0, false
	}
	if !whole {
		n /= 1024
	}
	return n, ok
}

// task finds a service's task definition: by the input's origin while its ARN is unknown, and else by name.
func (m *meter) task() (properties, bool) {
	for _, urn := range m.resource.Uses["taskDefinition"] {
		if r := m.stack.byURN[urn]; r != nil && urn.Type() == taskDefinition {
			return properties{r.Inputs, r.Outputs}, true
		}
	}
	name := m.get("taskDefinition").Text()
	for _, r := range m.stack.tasks {
		task := properties{r.Inputs, r.Outputs}
		family := task.get("family").Text()
		spellings := []string{
			task.get("arn").Text(),
			task.get("arnWithoutRevision").Text(),
			family,
			family + ":" + task.get("revision").Text(),
		}
		if name != "" && slices.Contains(spellings, name) {
			return task, true
		}
	}
	return properties{}, false
}
