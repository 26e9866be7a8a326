package yamlprogram_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/mock"
	"github.com/cairn/cairn/state/resource"
)

// mocked runs a program on stand-ins, and returns its goals by "short type name", and its outputs.
func mocked(t *testing.T, source string, m *mock.Monitor) (map[string]engine.Goal, resource.Value) {
	t.Helper()
	f := newFixture(t, source)
	m.Run = engine.Info{Project: "shop", Stack: "dev", Root: resource.RootURN("dev", "shop")}
	program, err := f.unrecorded()
	if err == nil {
		err = program.Run(t.Context(), m)
	}
	if err != nil {
		t.Fatal(err)
	}
	goals := map[string]engine.Goal{}
	for _, goal := range m.Record().Goals {
		goals[goal.Type.Short()+" "+goal.Name] = goal
	}
	return goals, m.Record().Outputs
}

func namesOf(urns []resource.URN) string {
	var all []string
	for _, urn := range urns {
		all = append(all, urn.Name())
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestComponentsExchangeValuesAndResources(t *testing.T) {
	goals, outputs := mocked(t, `
variables:
  container:
    name: app
    image: ${images.url}
    environment: [{name: TOKEN, value: {fn::secret: hunter22}}]
    portMappings: [{targetGroup: "${balancer.defaultTargetGroup}"}]
resources:
  europe: {type: pulumi:providers:aws, defaultProvider: true}
  network:
    type: awsx:ec2:Vpc
    properties: {numberOfAvailabilityZones: 1}
    options: {protect: true}
  images: {type: awsx:ecr:Repository}
  apps: {type: aws:ecs:Cluster}
  balancer:
    type: awsx:lb:ApplicationLoadBalancer
    properties: {subnets: "${network.publicSubnets}"}
  web:
    type: awsx:ecs:FargateService
    properties:
      cluster: ${apps}
      networkConfiguration: {subnets: "${network.privateSubnetIds}"}
      taskDefinitionArgs: {container: "${container}"}
  queue:
    type: aws:sqs:Queue
    properties: {name: "${network.vpcId}", policy: "${network.subnets[0].arn}"}
outputs:
  url: ${balancer.loadBalancer.dnsName}
`, &mock.Monitor{})
	network, service, queue := goals["awsx.ec2.Vpc network"], goals["aws.ecs.Service web"], goals["aws.sqs.Queue queue"]
	task := goals["aws.ecs.TaskDefinition web"]
	for _, c := range [][2]string{
		{outputs.Field("url").Text(), "balancer.dnsName"},
		{network.Provider.Name(), "europe"},
		{service.Source.String(), "Cairn.yaml:21"},
		{service.Inputs.Field("cluster").Text(), "apps.arn"},
		{service.Inputs.Field("loadBalancers").Index(0).Field("targetGroupArn").Text(), "balancer.arn"},
		{namesOf(service.PropertyDependencies["networkConfiguration"]), "network-private-1"},
		{namesOf(queue.PropertyDependencies["name"]), "network"},
		{namesOf(queue.PropertyDependencies["policy"]), "network-public-1"},
		{namesOf(task.PropertyDependencies["memory"]), ""},
		{task.Inputs.Field("containerDefinitions").String(), `"[secret]"`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	if network.Custom || !*network.Protect || !strings.Contains(task.Inputs.Field("containerDefinitions").Text(), "images.repositoryUrl") {
		t.Errorf("the component is %+v, and the task has %s", network, task.Inputs.Reveal())
	}
}

// CoreDNS is ready only once it has nodes, which here come from a group that needs the cluster's outputs. Those
// nodes must still wait for the CNI, however slow it is.
func TestAComponentsOutputsDoNotWaitForItsLastMember(t *testing.T) {
	hasNodes := make(chan struct{})
	var hasCNI atomic.Bool
	goals, _ := mocked(t, `
resources:
  main:
    type: eks:Cluster
    properties: {skipDefaultNodeGroup: true, createInstanceRole: true, corednsAddonOptions: {enabled: true}}
  pool:
    type: eks:index:ManagedNodeGroup
    properties: {cluster: "${main}", nodeRole: "${main.instanceRoles[0]}"}
`, &mock.Monitor{Registered: func(goal engine.Goal, result engine.Result, done func(engine.Result)) {
		if goal.Type.Short() == "aws.eks.NodeGroup" {
			if !hasCNI.Load() {
				t.Error("the nodes did not wait for the CNI")
			}
			close(hasNodes)
		}
		go func() {
			switch {
			case goal.Name == "main-coredns":
				<-hasNodes
			case goal.Name == "main-vpc-cni" && goal.Custom:
				time.Sleep(300 * time.Millisecond)
				hasCNI.Store(true)
			}
			done(result)
		}()
	}})
	pool := goals["aws.eks.NodeGroup pool"]
	if got := namesOf(pool.PropertyDependencies["clusterName"]) + " " + pool.Inputs.Field("nodeRoleArn").Text(); got != "main-eksCluster main-instanceRole-role.arn" {
		t.Error(got)
	}
}
