import { derive } from "../awsx/component";
import { output } from "../pulumi/output";
import { checkMode } from "./access";
import { type Assembly, mergeTags } from "./assembly";
import type { ClusterArgs } from "./clusterArgs";
import { controlPlaneGroup, type Network } from "./network";
import { autoNodeDuty, controlPlaneDuty, ServiceRole } from "./serviceRole";

export interface ControlPlane {
  cluster: any;
  role: unknown;
  securityGroup?: unknown;
  /** That of securityGroup, or else of the group that EKS makes. */
  securityGroupId: unknown;
  encryptionConfig?: object;
  autoNodeRole?: any;
}

/** EKS wants compute, storage and load balancing turned on together. */
function autoModeSettings({ autoMode }: ClusterArgs, nodeRoleArn: unknown): object {
  return {
    computeConfig: derive(autoMode?.computeConfig, (own) => ({
      enabled: true,
      nodePools: ["general-purpose", "system"],
      nodeRoleArn,
      ...own,
    })),
    storageConfig: { blockStorage: { enabled: true } },
    bootstrapSelfManagedAddons: false,
  };
}

export function declareControlPlane(
  a: Assembly,
  args: ClusterArgs,
  network: Network,
  ownGroups: boolean,
  nodeRole?: ServiceRole,
): ControlPlane {
  const { tags, ipFamily, kubernetesServiceIpAddressRange: serviceIpv4Cidr, encryptionConfigKeyArn: keyArn } = args;
  const auto = args.autoMode?.enabled ?? false;
  const service = args.serviceRole ? undefined : new ServiceRole(a, "eksRole", controlPlaneDuty(auto), tags);
  const autoNodes =
    auto && args.autoMode?.createNodeRole !== false ? new ServiceRole(a, "nodeRole", autoNodeDuty, tags) : undefined;
  const role = args.serviceRole ?? service?.role;
  const securityGroup =
    args.clusterSecurityGroup ??
    (ownGroups ? controlPlaneGroup(a, network.vpcId, mergeTags(args.clusterSecurityGroupTags, tags)) : undefined);
  const groupId = securityGroup && a.outputOf("clusterSecurityGroup", securityGroup, "id");
  const encryptionConfig = keyArn ? { provider: { keyArn }, resources: ["secrets"] } : undefined;
  const settings = {
    name: args.name,
    version: args.version,
    roleArn: a.outputOf("serviceRole", role, "arn"),
    accessConfig: {
      authenticationMode: checkMode(a, args.authenticationMode),
      bootstrapClusterCreatorAdminPermissions: true,
    },
    vpcConfig: {
      subnetIds: network.subnetIds,
      securityGroupIds: groupId && [groupId],
      endpointPrivateAccess: args.endpointPrivateAccess,
      endpointPublicAccess: args.endpointPublicAccess,
      publicAccessCidrs: args.publicAccessCidrs,
    },
    kubernetesNetworkConfig:
      auto || ipFamily || serviceIpv4Cidr
        ? { ipFamily: ipFamily ?? "ipv4", serviceIpv4Cidr, elasticLoadBalancing: auto ? { enabled: true } : undefined }
        : undefined,
    bootstrapSelfManagedAddons: args.bootstrapSelfManagedAddons ?? true,
    enabledClusterLogTypes: args.enabledClusterLogTypes,
    encryptionConfig,
    upgradePolicy: args.upgradePolicy,
    deletionProtection: args.deletionProtection,
    tags: mergeTags({ Name: `${a.name}-eksCluster` }, args.clusterTags, tags),
    ...(auto && autoModeSettings(args, autoNodes && output<any>(autoNodes.role).arn)),
  };
  const cluster = a.add("eks.Cluster", "eksCluster", settings, {
    // Every node group depends on the cluster, so the nodes' policies too are attached first and detached last.
    dependsOn: [service, autoNodes, nodeRole].filter((made) => made !== undefined),
    // These matter only as a cluster is made, and a change to either would replace it.
    ignoreChanges: ["accessConfig.bootstrapClusterCreatorAdminPermissions", "bootstrapSelfManagedAddons"],
  });
  return {
    cluster,
    role,
    securityGroup,
    securityGroupId: groupId ?? cluster.vpcConfig.clusterSecurityGroupId,
    encryptionConfig,
    autoNodeRole: autoNodes?.role,
  };
}
