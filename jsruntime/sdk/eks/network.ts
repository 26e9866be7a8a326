import { aws, derive } from "../awsx/component";
import type { Output } from "../pulumi/output";
import { type Assembly, mergeTags } from "./assembly";

/** The VPC and subnets of a cluster. */
export interface Network {
  vpcId: any;
  subnetIds: any;
  publicSubnetIds?: any;
  privateSubnetIds?: any;
}

/** Completes what the program gave. Without a VPC it is that of the subnets, or else the default one. */
export function clusterNetwork(
  a: Assembly,
  { vpcId, subnetIds, publicSubnetIds, privateSubnetIds }: Partial<Network>,
): Network {
  a.atMostOne({ subnetIds, publicSubnetIds });
  a.atMostOne({ subnetIds, privateSubnetIds });
  if (publicSubnetIds || privateSubnetIds) {
    subnetIds = derive([publicSubnetIds ?? [], privateSubnetIds ?? []], (lists) => lists.flat());
  }
  if (subnetIds) {
    vpcId ??= aws.ec2.getSubnetOutput({ id: derive(subnetIds, ([first]) => first) }, a.below).vpcId;
    return { vpcId, subnetIds, publicSubnetIds, privateSubnetIds };
  }
  if (vpcId) {
    a.refuse("with vpcId it needs subnetIds, publicSubnetIds or privateSubnetIds");
  }
  vpcId = aws.ec2.getVpcOutput({ default: true }, a.below).id;
  return {
    vpcId,
    subnetIds: aws.ec2.getSubnetsOutput({ filters: [{ name: "vpc-id", values: [vpcId] }] }, a.below).ids,
  };
}

/** Returns the subnets that have no route to an internet gateway, or all if every one has. */
export function preferPrivate(a: Assembly, vpcId: unknown, subnetIds: unknown): Output<string[]> {
  const tables = (name: string, value: string) =>
    aws.ec2.getRouteTablesOutput({ vpcId, filters: [{ name, values: [value] }] }, a.below).ids;
  const main = tables("association.main", "true");
  const isPublic = (id: string) => {
    const routeTableId = derive([tables("association.subnet-id", id), main], (ids) => ids.flat()[0]);
    const { routes } = aws.ec2.getRouteTableOutput({ routeTableId }, a.below);
    return derive(routes, (all: any[] = []) => all.some((route) => route.gatewayId?.startsWith("igw-")));
  };
  return derive(subnetIds, (ids: string[]) =>
    derive(ids.map(isPublic), (open: boolean[]) => (open.includes(false) ? ids.filter((_, i) => !open[i]) : ids)),
  );
}

const everything = { protocol: "-1", fromPort: 0, toPort: 0 };
const outbound = { type: "egress", ...everything, cidrBlocks: ["0.0.0.0/0"], description: "All outbound traffic" };

function securityGroup(a: Assembly, suffix: string, vpcId: unknown, ...tags: unknown[]): any {
  return a.add("ec2.SecurityGroup", suffix, {
    vpcId,
    revokeRulesOnDelete: true,
    tags: mergeTags({ Name: `${a.name}-${suffix}` }, ...tags),
  });
}

export function controlPlaneGroup(a: Assembly, vpcId: unknown, tags: unknown): any {
  const group = securityGroup(a, "eksClusterSecurityGroup", vpcId, tags);
  a.add("ec2.SecurityGroupRule", "eksClusterInternetEgressRule", { ...outbound, securityGroupId: group.id });
  return group;
}

/** A security group for nodes, and the rules that must be in place before one boots. */
export interface NodeFirewall {
  group?: any;
  groupId: unknown;
  clusterIngressRule?: any;
  rules: any[];
}

export function nodeFirewall(
  a: Assembly,
  vpcId: unknown,
  clusterName: unknown,
  controlPlaneId: unknown,
  tags: unknown,
): NodeFirewall {
  // Kubernetes finds the group that its load balancers must open by this tag.
  const owned = derive(clusterName, (name) => ({ [`kubernetes.io/cluster/${name}`]: "owned" }));
  const group = securityGroup(a, "nodeSecurityGroup", vpcId, owned, tags);
  const rule = (suffix: string, args: object) =>
    a.add("ec2.SecurityGroupRule", suffix, { type: "ingress", securityGroupId: group.id, ...args });
  const tcp = (fromPort: number, toPort: number, sourceSecurityGroupId: unknown) => ({
    protocol: "tcp",
    fromPort,
    toPort,
    sourceSecurityGroupId,
  });
  const rules = [
    rule("eksClusterIngressRule", {
      ...tcp(443, 443, group.id),
      securityGroupId: controlPlaneId,
      description: "Nodes and pods reach the API server",
    }),
    rule("eksNodeIngressRule", { ...everything, self: true, description: "Nodes reach each other" }),
    rule("eksNodeClusterIngressRule", {
      ...tcp(1025, 65535, controlPlaneId),
      description: "The control plane reaches kubelets and pods",
    }),
    rule("eksExtApiServerClusterIngressRule", {
      ...tcp(443, 443, controlPlaneId),
      description: "The control plane reaches extension API servers",
    }),
    rule("eksNodeInternetEgressRule", outbound),
  ];
  return { group, groupId: group.id, clusterIngressRule: rules[0], rules };
}
