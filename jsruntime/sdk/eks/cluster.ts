import type * as Aws from "@pulumi/aws";
import { aws, derive } from "../awsx/component";
import { boundaryError } from "../globals/missing";
import type { ComponentResourceOptions } from "../pulumi/options";
import { jsonStringify, type Output, output } from "../pulumi/output";
import { Resource, resourceName } from "../pulumi/resource";
import { type AccessEntry, grant, mappedEntries } from "./access";
import { coreAddon, VpcCniAddon } from "./addons";
import { type Assembly, EksComponent, mergeTags } from "./assembly";
import { checkCluster, type ClusterArgs, type CoreData, defaultNodeOptions } from "./clusterArgs";
import { declareControlPlane } from "./controlPlane";
import { kubeconfig, type KubeconfigOptions } from "./kubeconfig";
import { clusterNetwork, type Network, nodeFirewall, preferPrivate } from "./network";
import {
  type ClusterNodeGroupOptions,
  declareNodes,
  givenFirewall,
  givenProfileName,
  type NodeGroupData,
} from "./nodeGroup";
import { fargateDuty, nodeDuty, ServiceRole } from "./serviceRole";

export const ClusterNodePools = { System: "system", GeneralPurpose: "general-purpose" } as const;
export type ClusterNodePools = (typeof ClusterNodePools)[keyof typeof ClusterNodePools];

/** The roles whose instances may join, each under the name of its access entry, and the default group's profile. */
interface NodeIdentity {
  roles: [string, unknown][];
  instanceProfile?: any;
  made?: ServiceRole;
}

function nodeIdentity(
  a: Assembly,
  args: ClusterArgs,
  options: ClusterNodeGroupOptions,
  hasNodes: boolean,
): NodeIdentity {
  const profiled = givenProfileName(a, options) !== undefined;
  if (args.instanceRoles) {
    return {
      roles: args.instanceRoles.map((role, i) => [
        `instanceRole-${Resource.isInstance(role) ? resourceName(role) : i}`,
        role,
      ]),
    };
  }
  if (profiled && !args.instanceRole) {
    a.refuse("with an instance profile it needs instanceRole, the role in that profile, so that its nodes may join");
  }
  const made =
    !args.instanceRole && (args.createInstanceRole ?? !args.skipDefaultNodeGroup)
      ? new ServiceRole(a, "instanceRole", nodeDuty, args.tags)
      : undefined;
  const role = args.instanceRole ?? made?.role;
  if (!role) {
    return { roles: [] };
  }
  const wanted = !profiled && (made || hasNodes);
  const instanceProfile = wanted
    ? a.add("iam.InstanceProfile", "instanceProfile", { role: a.outputOf("instanceRole", role, "name") })
    : undefined;
  return { roles: [["defaultNodeGroupInstanceRole", role]], instanceProfile, made };
}

function accessEntries(a: Assembly, args: ClusterArgs, { roles }: NodeIdentity): [string, AccessEntry][] {
  const argument = args.instanceRoles ? "instanceRoles" : "instanceRole";
  return [
    ...roles.map(([key, role]): [string, AccessEntry] => [
      key,
      { principalArn: a.outputOf(argument, role, "arn"), type: "EC2_LINUX" },
    ]),
    ...mappedEntries(a, "role", args.roleMappings),
    ...mappedEntries(a, "user", args.userMappings),
    ...Object.entries(args.accessEntries ?? {}),
  ];
}

/** Declares the add-ons that run on every node, and returns those that a node needs as it boots. */
function networkAddons(a: Assembly, args: ClusterArgs, cluster: any): VpcCniAddon[] {
  const { autoMode, kubeProxyAddonOptions: proxy = {}, vpcCniOptions, tags } = args;
  if (proxy.enabled ?? !autoMode?.enabled) {
    a.add("eks.Addon", "kube-proxy", coreAddon(a, "kube-proxy", cluster, proxy, tags));
  }
  if (args.useDefaultVpcCni ?? (autoMode?.enabled && !vpcCniOptions)) {
    return [];
  }
  return [
    new VpcCniAddon(
      `${a.name}-vpc-cni`,
      { ...vpcCniOptions, clusterName: cluster.name, clusterVersion: cluster.version, tags },
      a.below,
    ),
  ];
}

/**
 * The add-on is ready only once its pods run, perhaps on a node group that waits for this cluster's outputs. So it
 * is not one of the members that those outputs wait for.
 */
function coreDns(
  a: Assembly,
  { corednsAddonOptions: options = {}, ...args }: ClusterArgs,
  cluster: any,
  hosts: Resource[],
): void {
  if (!(
    options.enabled ??
    (args.fargate || !args.skipDefaultNodeGroup || args.autoMode?.enabled || Object.keys(options).length > 0)
  )) {
    return;
  }
  const configurationValues = args.fargate
    ? derive<object>(options.configurationValues, (own) => ({ computeType: "Fargate", ...own }))
    : options.configurationValues;
  const addon = coreAddon(a, "coredns", cluster, { ...options, configurationValues }, args.tags);
  void new aws.eks.Addon(`${a.name}-coredns`, addon, { ...a.below, dependsOn: hosts });
}

function fargateProfile(a: Assembly, { fargate, tags }: ClusterArgs, cluster: any, network: Network): any {
  const own = typeof fargate === "object" ? fargate : {};
  const made = own.podExecutionRoleArn ? undefined : new ServiceRole(a, "podExecutionRole", fargateDuty, tags);
  // AWS reserves the names of profiles that start with "eks-".
  const name = /^eks(-|$)/i.test(a.name) ? `${a.name.replace("-", "_")}fargateProfile` : `${a.name}-fargateProfile`;
  const args = {
    clusterName: cluster.name,
    podExecutionRoleArn: own.podExecutionRoleArn ?? output<any>(made?.role).arn,
    selectors: own.selectors ?? [{ namespace: "default" }, { namespace: "kube-system" }],
    subnetIds: own.subnetIds ?? network.privateSubnetIds ?? preferPrivate(a, network.vpcId, network.subnetIds),
  };
  return a.member("eks.FargateProfile", name, args, { dependsOn: made });
}

/** An EKS cluster, with its roles, security groups, add-ons and first nodes. */
export class Cluster extends EksComponent {
  declare readonly eksCluster: Output<Aws.eks.Cluster>;
  declare readonly core: Output<CoreData>;
  declare readonly kubeconfig: Output<any>;
  declare readonly kubeconfigJson: Output<string>;
  declare readonly clusterSecurityGroup: Output<Aws.ec2.SecurityGroup | undefined>;
  declare readonly clusterSecurityGroupId: Output<string>;
  declare readonly nodeSecurityGroup: Output<Aws.ec2.SecurityGroup | undefined>;
  declare readonly nodeSecurityGroupId: Output<string>;
  declare readonly eksClusterIngressRule: Output<Aws.ec2.SecurityGroupRule | undefined>;
  declare readonly clusterIngressRuleId: Output<string>;
  declare readonly instanceRoles: Output<Aws.iam.Role[]>;
  declare readonly defaultNodeGroup: Output<NodeGroupData | undefined>;
  declare readonly defaultNodeGroupAsgName: Output<string>;
  declare readonly fargateProfileId: Output<string>;
  declare readonly fargateProfileStatus: Output<string>;
  declare readonly autoModeNodeRoleName: Output<string>;
  declare readonly oidcProviderArn: Output<string>;
  declare readonly oidcProviderUrl: Output<string>;
  /** oidcProviderUrl without its scheme, as the conditions of a trust policy spell it. */
  declare readonly oidcIssuer: Output<string>;

  constructor(name: string, args: ClusterArgs = {}, opts?: ComponentResourceOptions) {
    super("Cluster", name, args, opts);
    const a = this.assembly;
    checkCluster(a, args);
    const { tags, nodeSecurityGroupTags } = args;
    const options = defaultNodeOptions(args);
    const hasNodes = !(args.skipDefaultNodeGroup || args.fargate || args.autoMode?.enabled);
    const ownGroups = !(args.skipDefaultSecurityGroups ?? args.autoMode?.enabled);

    const network = clusterNetwork(a, args);
    const identity = nodeIdentity(a, args, options, hasNodes);
    const plane = declareControlPlane(a, args, network, ownGroups, identity.made);
    const { cluster } = plane;
    const entries = accessEntries(a, args, identity);
    const granted = entries.map(([key, entry]) => grant(a, cluster.name, key, entry));
    const addons = networkAddons(a, args, cluster);
    // A node reads the CNI's settings as it boots, and other groups start on these outputs.
    this.include(addons);
    const prerequisites = [...granted.slice(0, identity.roles.length), ...addons];
    const firewall =
      givenFirewall(a, options) ??
      (ownGroups || hasNodes
        ? nodeFirewall(a, network.vpcId, cluster.name, plane.securityGroupId, mergeTags(nodeSecurityGroupTags, tags))
        : undefined);
    const nodeGroupOptions = { ...options, instanceProfile: identity.instanceProfile ?? options.instanceProfile };
    const profileName = () =>
      givenProfileName(a, nodeGroupOptions) ??
      a.refuse("the default node group needs instanceRole, or instanceRoles and an instance profile");
    const nodes =
      hasNodes && firewall
        ? declareNodes(a, { cluster, network, firewall, profileName: profileName(), prerequisites }, options)
        : undefined;
    const fargate = args.fargate ? fargateProfile(a, args, cluster, network) : undefined;
    coreDns(a, args, cluster, [nodes?.autoScalingGroup, fargate].filter(Boolean));

    const issuer = cluster.identities[0].oidcs[0].issuer;
    const oidcProvider = args.createOidcProvider
      ? a.add("iam.OpenIdConnectProvider", "oidcProvider", { url: issuer, clientIdLists: ["sts.amazonaws.com"] })
      : undefined;
    const config = kubeconfig(cluster, { roleArn: args.providerCredentialOpts?.roleArn });
    const shared = {
      clusterSecurityGroup: plane.securityGroup,
      instanceRoles: identity.roles.map(([, role]) => role),
      kubeconfig: config,
    };
    this.publish({
      ...shared,
      eksCluster: cluster,
      core: {
        ...shared,
        ...network,
        cluster,
        clusterIamRole: plane.role,
        endpoint: cluster.endpoint,
        encryptionConfig: plane.encryptionConfig,
        accessEntries: entries.map(([, entry]) => entry),
        fargateProfile: fargate,
        nodeGroupOptions,
        oidcProvider,
        tags,
        nodeSecurityGroupTags,
      },
      kubeconfigJson: jsonStringify(config),
      clusterSecurityGroupId: plane.securityGroupId,
      nodeSecurityGroup: firewall?.group,
      nodeSecurityGroupId: firewall?.groupId ?? cluster.vpcConfig.clusterSecurityGroupId,
      eksClusterIngressRule: firewall?.clusterIngressRule,
      clusterIngressRuleId:
        options.clusterIngressRuleId ?? (firewall ? output<any>(firewall.clusterIngressRule).securityGroupRuleId : ""),
      defaultNodeGroup: nodes,
      defaultNodeGroupAsgName: nodes?.autoScalingGroup.name ?? "",
      fargateProfileId: fargate?.id ?? "",
      fargateProfileStatus: fargate?.status ?? "",
      autoModeNodeRoleName: plane.autoNodeRole?.name ?? "",
      oidcProviderArn: oidcProvider?.arn ?? "",
      oidcProviderUrl: issuer,
      oidcIssuer: derive(issuer, (url = "") => url.replace("https://", "")),
    });
  }

  /** Returns a kubeconfig, as JSON, that gets its tokens with a role or a profile. */
  getKubeconfig(options: KubeconfigOptions = {}): Output<string> {
    this.assembly.only(options, ["roleArn", "profileName"], "getKubeconfig");
    return jsonStringify(kubeconfig(this.eksCluster, options));
  }

  get provider(): never {
    throw boundaryError(
      "an eks.Cluster's provider is not available in Cairn: " +
        "configure one of @cairn/provider/kubernetes from its eksCluster",
    );
  }
}
