// Nodes that EKS does not manage: a launch template and an auto scaling group.
import type * as Aws from "@pulumi/aws";
import { derive } from "../awsx/component";
import type { ComponentResourceOptions } from "../pulumi/options";
import type { Input, Output } from "../pulumi/output";
import { type Assembly, EksComponent, mergeTags, type Tags } from "./assembly";
import type { Cluster } from "./cluster";
import type { CoreData } from "./clusterArgs";
import { chooseImage, dataDevice, type Image, type ImageChoice, newestAmi } from "./images";
import { type Network, type NodeFirewall, nodeFirewall, preferPrivate } from "./network";
import { base64, type BootOptions, userData } from "./userData";

export interface ClusterNodeGroupOptions extends ImageChoice, BootOptions {
  /** The default is t3.medium. */
  instanceType?: Input<string>;
  /** The defaults are 2, 1 and 2. */
  desiredCapacity?: Input<number>;
  minSize?: Input<number>;
  maxSize?: Input<number>;
  /** Leaves the number of nodes to an autoscaler. */
  ignoreScalingChanges?: boolean;
  minRefreshPercentage?: Input<number>;
  defaultInstanceWarmup?: Input<number>;
  spotPrice?: Input<string>;
  /** The default is the cluster's version. */
  version?: Input<string>;
  instanceProfile?: Input<Aws.iam.InstanceProfile>;
  instanceProfileName?: Input<string>;
  keyName?: Input<string>;
  nodePublicKey?: Input<string>;
  nodeSubnetIds?: Input<Input<string>[]>;
  /** The default is true. */
  nodeAssociatePublicIpAddress?: Input<boolean>;
  nodeSecurityGroup?: Input<Aws.ec2.SecurityGroup>;
  nodeSecurityGroupId?: Input<string>;
  /** The rule that lets nodeSecurityGroup reach the API server. */
  clusterIngressRule?: Input<Aws.ec2.SecurityGroupRule>;
  clusterIngressRuleId?: Input<string>;
  extraNodeSecurityGroups?: Input<Input<Aws.ec2.SecurityGroup>[]>;
  nodeRootVolumeSize?: Input<number>;
  nodeRootVolumeType?: Input<string>;
  nodeRootVolumeIops?: Input<number>;
  nodeRootVolumeThroughput?: Input<number>;
  nodeRootVolumeEncrypted?: Input<boolean>;
  nodeRootVolumeDeleteOnTermination?: Input<boolean>;
  /** The whole of the user data, which must then join the cluster itself. */
  nodeUserDataOverride?: Input<string>;
  enableDetailedMonitoring?: Input<boolean>;
  metadataOptions?: Input<object>;
  autoScalingGroupTags?: Tags;
  launchTemplateTagSpecifications?: Input<Input<object>[]>;
}

export const nodeGroupOptions = [
  "amiId",
  "amiType",
  "autoScalingGroupTags",
  "bottlerocketSettings",
  "clusterIngressRule",
  "clusterIngressRuleId",
  "defaultInstanceWarmup",
  "desiredCapacity",
  "enableDetailedMonitoring",
  "extraNodeSecurityGroups",
  "gpu",
  "ignoreScalingChanges",
  "instanceProfile",
  "instanceProfileName",
  "instanceType",
  "keyName",
  "kubeletExtraArgs",
  "labels",
  "launchTemplateTagSpecifications",
  "maxSize",
  "metadataOptions",
  "minRefreshPercentage",
  "minSize",
  "nodeAssociatePublicIpAddress",
  "nodePublicKey",
  "nodeRootVolumeDeleteOnTermination",
  "nodeRootVolumeEncrypted",
  "nodeRootVolumeIops",
  "nodeRootVolumeSize",
  "nodeRootVolumeThroughput",
  "nodeRootVolumeType",
  "nodeSecurityGroup",
  "nodeSecurityGroupId",
  "nodeSubnetIds",
  "nodeUserData",
  "nodeUserDataOverride",
  "nodeadmExtraOptions",
  "operatingSystem",
  "spotPrice",
  "taints",
  "version",
] as const;

export interface NodeGroupData {
  autoScalingGroup: Aws.autoscaling.Group;
  nodeSecurityGroup?: Aws.ec2.SecurityGroup;
  nodeSecurityGroupId: string;
  extraNodeSecurityGroups: Aws.ec2.SecurityGroup[];
}

/** What a group takes from its cluster. */
interface Home {
  cluster: any;
  network: Network;
  firewall: NodeFirewall;
  profileName: unknown;
  /** What must exist before a node boots, and outlive it. */
  prerequisites: any[];
}

/** Returns the firewall that the options name, if they name one. */
export function givenFirewall(a: Assembly, options: ClusterNodeGroupOptions): NodeFirewall | undefined {
  const { nodeSecurityGroup: group, nodeSecurityGroupId: id, clusterIngressRule, clusterIngressRuleId } = options;
  a.atMostOne({ nodeSecurityGroup: group, nodeSecurityGroupId: id });
  a.atMostOne({ clusterIngressRule, clusterIngressRuleId });
  const ruleId =
    clusterIngressRuleId ?? (clusterIngressRule && a.outputOf("clusterIngressRule", clusterIngressRule, "id"));
  if (Boolean(group ?? id) !== Boolean(ruleId)) {
    a.refuse("nodeSecurityGroup and clusterIngressRule, or their ids, are given together or not at all");
  }
  // The id passes through the rule's, so that no node boots before the rule exists.
  return ruleId
    ? {
        group,
        groupId: derive([id ?? a.outputOf("nodeSecurityGroup", group, "id"), ruleId], ([known]) => known),
        clusterIngressRule,
        rules: [],
      }
    : undefined;
}

export function givenProfileName(
  a: Assembly,
  { instanceProfile, instanceProfileName }: ClusterNodeGroupOptions,
): unknown {
  a.atMostOne({ instanceProfile, instanceProfileName });
  return instanceProfileName ?? (instanceProfile && a.outputOf("instanceProfile", instanceProfile, "name"));
}

const asText = (flag: unknown) => (flag === undefined ? undefined : derive(flag, (known) => known?.toString()));

function disks(a: Assembly, image: Output<Image>, options: ClusterNodeGroupOptions): object[] | undefined {
  const ebs = {
    volumeSize: options.nodeRootVolumeSize,
    volumeType: options.nodeRootVolumeType,
    iops: options.nodeRootVolumeIops,
    throughput: options.nodeRootVolumeThroughput,
    encrypted: asText(options.nodeRootVolumeEncrypted),
    deleteOnTermination: asText(options.nodeRootVolumeDeleteOnTermination),
  };
  return Object.values(ebs).some((value) => value !== undefined)
    ? [{ deviceName: dataDevice(a, image, options.amiId), ebs }]
    : undefined;
}

function launchTemplate(a: Assembly, home: Home, options: ClusterNodeGroupOptions): any {
  const {
    instanceType = "t3.medium",
    keyName,
    nodePublicKey,
    nodeUserDataOverride,
    spotPrice,
    enableDetailedMonitoring,
  } = options;
  a.atMostOne({ keyName, nodePublicKey });
  for (const key of [
    "nodeUserData",
    "labels",
    "taints",
    "kubeletExtraArgs",
    "nodeadmExtraOptions",
    "bottlerocketSettings",
  ] as const) {
    a.atMostOne({ nodeUserDataOverride, [key]: options[key] });
  }
  const image = chooseImage(a, options, [instanceType]);
  const extraIds = derive(options.extraNodeSecurityGroups ?? [], (groups: any[]) =>
    groups.map((group) => a.outputOf("extraNodeSecurityGroups", group, "id")),
  );
  return a.add("ec2.LaunchTemplate", "launchTemplate", {
    imageId: options.amiId ?? newestAmi(a, image, options.version ?? home.cluster.version),
    instanceType,
    iamInstanceProfile: { name: home.profileName },
    keyName: nodePublicKey ? a.add("ec2.KeyPair", "keyPair", { publicKey: nodePublicKey }).keyName : keyName,
    instanceMarketOptions: spotPrice && { marketType: "spot", spotOptions: { maxPrice: spotPrice } },
    blockDeviceMappings: disks(a, image, options),
    networkInterfaces: [
      {
        associatePublicIpAddress: asText(options.nodeAssociatePublicIpAddress ?? true),
        securityGroups: derive([home.firewall.groupId, extraIds], (ids) => ids.flat()),
      },
    ],
    metadataOptions: options.metadataOptions,
    monitoring: enableDetailedMonitoring === undefined ? undefined : { enabled: enableDetailedMonitoring },
    tagSpecifications: options.launchTemplateTagSpecifications,
    userData: nodeUserDataOverride ? base64(nodeUserDataOverride) : userData(a, image, home.cluster, options),
  });
}

function nodeSubnets(a: Assembly, { vpcId, subnetIds, publicSubnetIds, privateSubnetIds }: Network): Output<string[]> {
  return derive(
    [privateSubnetIds, publicSubnetIds],
    (lists: (string[] | undefined)[]) => lists.find((ids) => ids?.length) ?? preferPrivate(a, vpcId, subnetIds),
  );
}

/** Declares a group, and returns its NodeGroupData. */
export function declareNodes(
  a: Assembly,
  home: Home,
  options: ClusterNodeGroupOptions,
): Record<keyof NodeGroupData, any> {
  a.plain({ ignoreScalingChanges: options.ignoreScalingChanges });
  const template = launchTemplate(a, home, options);
  const own = derive(home.cluster.name, (name) => ({
    Name: `${name}-worker`,
    [`kubernetes.io/cluster/${name}`]: "owned",
  }));
  const args = {
    minSize: options.minSize ?? 1,
    maxSize: options.maxSize ?? 2,
    desiredCapacity: options.desiredCapacity ?? 2,
    launchTemplate: { name: template.name, version: derive(template.latestVersion, String) },
    vpcZoneIdentifiers: options.nodeSubnetIds ?? nodeSubnets(a, home.network),
    instanceRefresh: { strategy: "Rolling", preferences: { minHealthyPercentage: options.minRefreshPercentage ?? 50 } },
    defaultInstanceWarmup: options.defaultInstanceWarmup,
    tags: derive(mergeTags(own, options.autoScalingGroupTags), (tags) =>
      Object.entries(tags).map(([key, value]) => ({ key, value, propagateAtLaunch: true })),
    ),
  };
  const opts = {
    dependsOn: [...home.prerequisites, ...home.firewall.rules],
    ignoreChanges: options.ignoreScalingChanges ? ["desiredCapacity"] : undefined,
  };
  return {
    autoScalingGroup: a.add("autoscaling.Group", "", args, opts),
    nodeSecurityGroup: home.firewall.group,
    nodeSecurityGroupId: home.firewall.groupId,
    extraNodeSecurityGroups: options.extraNodeSecurityGroups ?? [],
  };
}

/** Reads a group's cluster argument. The control plane is apart from the rest, so that it is known more often. */
export function clusterOf(a: Assembly, given: Input<Cluster | CoreData> | undefined): { cluster: any; core: any } {
  const field = (ofCluster: string, ofCore: (core: any) => unknown) =>
    derive(
      given,
      (known) =>
        known?.[ofCluster] ??
        (known?.cluster ? ofCore(known) : a.refuse("it needs cluster: an eks.Cluster, or its core")),
    );
  return { cluster: field("eksCluster", (core) => core.cluster), core: field("core", (core) => core) };
}

export interface NodeGroupV2Args extends ClusterNodeGroupOptions {
  cluster: Input<Cluster | CoreData>;
}

/** More nodes for a cluster, in an auto scaling group of their own. */
export class NodeGroupV2 extends EksComponent {
  declare readonly autoScalingGroup: Output<Aws.autoscaling.Group>;
  declare readonly nodeSecurityGroup: Output<Aws.ec2.SecurityGroup | undefined>;
  declare readonly nodeSecurityGroupId: Output<string>;
  declare readonly extraNodeSecurityGroups: Output<Aws.ec2.SecurityGroup[]>;

  constructor(name: string, args: NodeGroupV2Args, opts?: ComponentResourceOptions) {
    super("NodeGroupV2", name, args, opts);
    const a = this.assembly;
    a.only(args, [...nodeGroupOptions, "cluster"]);
    const { cluster, core } = clusterOf(a, args.cluster);
    const controlPlaneId = derive(
      core.clusterSecurityGroup,
      (group) => group?.id ?? cluster.vpcConfig.clusterSecurityGroupId,
    );
    const firewall =
      givenFirewall(a, args) ??
      nodeFirewall(a, core.vpcId, cluster.name, controlPlaneId, mergeTags(core.nodeSecurityGroupTags, core.tags));
    const profileName =
      givenProfileName(a, args) ??
      derive(
        core.nodeGroupOptions,
        (options) =>
          givenProfileName(a, options) ?? a.refuse("its cluster has no instance profile, so it needs instanceProfile"),
      );
    this.publish(declareNodes(a, { cluster, network: core, firewall, profileName, prerequisites: [] }, args));
  }
}
