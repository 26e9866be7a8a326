import type * as Aws from "@pulumi/aws";
import type { Input } from "../pulumi/output";
import type { AccessEntry, AuthenticationMode, RoleMapping, UserMapping } from "./access";
import { type AddonOptions, checkAddonOptions, type VpcCniOptions, vpcCniOptions } from "./addons";
import type { Assembly, Tags } from "./assembly";
import type { KubeconfigOptions } from "./kubeconfig";
import { type ClusterNodeGroupOptions, nodeGroupOptions } from "./nodeGroup";

type Strings = Input<Input<string>[]>;

export interface FargateProfile {
  podExecutionRoleArn?: Input<string>;
  /** The default is the namespaces default and kube-system. */
  selectors?: Input<Input<{ namespace: Input<string>; labels?: Tags }>[]>;
  subnetIds?: Strings;
}

export interface AutoModeOptions {
  enabled: boolean;
  createNodeRole?: boolean;
  computeConfig?: Input<{ nodePools?: Strings; nodeRoleArn?: Input<string> }>;
}

/** The options of the default node group that can also be given to the cluster itself. */
const shorthands = [
  "desiredCapacity",
  "gpu",
  "instanceProfileName",
  "instanceType",
  "maxSize",
  "minSize",
  "nodeAssociatePublicIpAddress",
  "nodePublicKey",
  "nodeRootVolumeEncrypted",
  "nodeRootVolumeSize",
  "nodeSubnetIds",
  "nodeUserData",
] as const;

export interface ClusterArgs extends Pick<ClusterNodeGroupOptions, (typeof shorthands)[number]> {
  name?: Input<string>;
  /** The version of Kubernetes. The default is EKS's. */
  version?: Input<string>;
  /** Without a VPC or subnets, the default VPC is used. */
  vpcId?: Input<string>;
  subnetIds?: Strings;
  publicSubnetIds?: Strings;
  privateSubnetIds?: Strings;
  endpointPublicAccess?: Input<boolean>;
  endpointPrivateAccess?: Input<boolean>;
  publicAccessCidrs?: Strings;
  ipFamily?: Input<string>;
  kubernetesServiceIpAddressRange?: Input<string>;
  clusterSecurityGroup?: Input<Aws.ec2.SecurityGroup>;
  skipDefaultSecurityGroups?: boolean;
  serviceRole?: Input<Aws.iam.Role>;
  enabledClusterLogTypes?: Strings;
  encryptionConfigKeyArn?: Input<string>;
  upgradePolicy?: Input<{ supportType?: Input<string> }>;
  deletionProtection?: Input<boolean>;

  /** The default is API_AND_CONFIG_MAP. */
  authenticationMode?: AuthenticationMode;
  accessEntries?: Record<string, AccessEntry>;
  roleMappings?: RoleMapping[];
  userMappings?: UserMapping[];
  createOidcProvider?: boolean;
  /** Its roleArn goes into kubeconfig. For one with a profile, call getKubeconfig. */
  providerCredentialOpts?: KubeconfigOptions;

  skipDefaultNodeGroup?: boolean;
  nodeGroupOptions?: ClusterNodeGroupOptions;
  nodeAmiId?: Input<string>;
  createInstanceRole?: boolean;
  instanceRole?: Input<Aws.iam.Role>;
  /** The roles whose instances may join as nodes. */
  instanceRoles?: Input<Aws.iam.Role>[];
  fargate?: boolean | FargateProfile;
  autoMode?: AutoModeOptions;

  bootstrapSelfManagedAddons?: Input<boolean>;
  corednsAddonOptions?: AddonOptions;
  kubeProxyAddonOptions?: AddonOptions;
  /** Leaves the CNI as EKS installs it, without an add-on. */
  useDefaultVpcCni?: boolean;
  vpcCniOptions?: VpcCniOptions;

  tags?: Tags;
  clusterTags?: Tags;
  clusterSecurityGroupTags?: Tags;
  nodeSecurityGroupTags?: Tags;
}

/** The parts of a cluster that node groups and programs read. */
export interface CoreData {
  cluster: Aws.eks.Cluster;
  clusterIamRole: Aws.iam.Role;
  clusterSecurityGroup?: Aws.ec2.SecurityGroup;
  endpoint: string;
  kubeconfig: any;
  vpcId: string;
  subnetIds: string[];
  publicSubnetIds?: string[];
  privateSubnetIds?: string[];
  instanceRoles: Aws.iam.Role[];
  nodeGroupOptions: ClusterNodeGroupOptions;
  accessEntries: AccessEntry[];
  oidcProvider?: Aws.iam.OpenIdConnectProvider;
  fargateProfile?: Aws.eks.FargateProfile;
  encryptionConfig?: { provider: { keyArn: string }; resources: string[] };
  tags?: Record<string, string>;
  nodeSecurityGroupTags?: Record<string, string>;
}

const structural = [
  "accessEntries",
  "autoMode",
  "createInstanceRole",
  "createOidcProvider",
  "fargate",
  "instanceRoles",
  "skipDefaultNodeGroup",
  "skipDefaultSecurityGroups",
  "useDefaultVpcCni",
] as const;

const others = [
  "authenticationMode",
  "bootstrapSelfManagedAddons",
  "clusterSecurityGroup",
  "clusterSecurityGroupTags",
  "clusterTags",
  "corednsAddonOptions",
  "deletionProtection",
  "enabledClusterLogTypes",
  "encryptionConfigKeyArn",
  "endpointPrivateAccess",
  "endpointPublicAccess",
  "instanceRole",
  "ipFamily",
  "kubeProxyAddonOptions",
  "kubernetesServiceIpAddressRange",
  "name",
  "nodeAmiId",
  "nodeGroupOptions",
  "nodeSecurityGroupTags",
  "privateSubnetIds",
  "providerCredentialOpts",
  "publicAccessCidrs",
  "publicSubnetIds",
  "roleMappings",
  "serviceRole",
  "subnetIds",
  "tags",
  "upgradePolicy",
  "userMappings",
  "version",
  "vpcCniOptions",
  "vpcId",
] as const;

export function checkCluster(a: Assembly, args: ClusterArgs): void {
  a.only(args, [...shorthands, ...structural, ...others]);
  a.plain(Object.fromEntries(structural.map((key) => [key, args[key]])));
  a.only(args.nodeGroupOptions, nodeGroupOptions, "nodeGroupOptions");
  a.only(args.vpcCniOptions, vpcCniOptions, "vpcCniOptions");
  a.only(args.providerCredentialOpts, ["roleArn", "profileName"], "providerCredentialOpts");
  a.only(args.autoMode, ["enabled", "createNodeRole", "computeConfig"], "autoMode");
  a.plain({ "autoMode.enabled": args.autoMode?.enabled, "autoMode.createNodeRole": args.autoMode?.createNodeRole });
  a.only(
    typeof args.fargate === "object" ? args.fargate : undefined,
    ["podExecutionRoleArn", "selectors", "subnetIds"],
    "fargate",
  );
  checkAddonOptions(a, "corednsAddonOptions", args.corednsAddonOptions);
  checkAddonOptions(a, "kubeProxyAddonOptions", args.kubeProxyAddonOptions);
  a.atMostOne({ instanceRole: args.instanceRole, instanceRoles: args.instanceRoles });
  a.atMostOne({ useDefaultVpcCni: args.useDefaultVpcCni || undefined, vpcCniOptions: args.vpcCniOptions });
  for (const key of [...shorthands, "nodeAmiId"] as const) {
    a.atMostOne({ nodeGroupOptions: args.nodeGroupOptions, [key]: args[key] });
  }
}

export function defaultNodeOptions(args: ClusterArgs): ClusterNodeGroupOptions {
  return (
    args.nodeGroupOptions ?? {
      ...Object.fromEntries(shorthands.map((key) => [key, args[key]])),
      amiId: args.nodeAmiId,
      version: args.version,
    }
  );
}
