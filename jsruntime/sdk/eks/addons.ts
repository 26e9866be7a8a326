import type * as Aws from "@pulumi/aws";
import { aws, derive, sortKeys } from "../awsx/component";
import type { ComponentResourceOptions } from "../pulumi/options";
import type { Input, Output } from "../pulumi/output";
import { type Assembly, EksComponent, type Tags } from "./assembly";
import type { Cluster } from "./cluster";

export const ResolveConflictsOnCreate = { None: "NONE", Overwrite: "OVERWRITE" } as const;
export type ResolveConflictsOnCreate = (typeof ResolveConflictsOnCreate)[keyof typeof ResolveConflictsOnCreate];

export const ResolveConflictsOnUpdate = { ...ResolveConflictsOnCreate, Preserve: "PRESERVE" } as const;
export type ResolveConflictsOnUpdate = (typeof ResolveConflictsOnUpdate)[keyof typeof ResolveConflictsOnUpdate];

interface Settings {
  configurationValues?: Input<object>;
  resolveConflictsOnCreate?: Input<ResolveConflictsOnCreate>;
  resolveConflictsOnUpdate?: Input<ResolveConflictsOnUpdate>;
}
const settings = ["configurationValues", "resolveConflictsOnCreate", "resolveConflictsOnUpdate"] as const;

export interface AddonOptions extends Settings {
  enabled?: boolean;
  /** The default is the newest for the cluster's version. */
  version?: Input<string>;
}

export function checkAddonOptions(a: Assembly, within: string, options: AddonOptions = {}): void {
  a.only(options, [...settings, "enabled", "version"], within);
  a.plain({ [`${within}.enabled`]: options.enabled });
}

const asJSON = (values: unknown) => values && derive(values, (known) => JSON.stringify(sortKeys(known)));

/**
 * The arguments of an add-on that every cluster needs. It takes over the copy that EKS installs, and leaves it running.
 */
export function coreAddon(
  a: Assembly,
  addonName: string,
  cluster: { name: unknown; version: unknown },
  options: AddonOptions,
  tags?: Tags,
): object {
  return {
    addonName,
    clusterName: cluster.name,
    addonVersion:
      options.version ??
      aws.eks.getAddonVersionOutput({ addonName, kubernetesVersion: cluster.version, mostRecent: true }, a.below)
        .version,
    configurationValues: asJSON(options.configurationValues),
    resolveConflictsOnCreate: options.resolveConflictsOnCreate ?? "OVERWRITE",
    resolveConflictsOnUpdate: options.resolveConflictsOnUpdate ?? "OVERWRITE",
    preserve: true,
    tags,
  };
}

/** The variable that each option sets for the CNI's container, and its value without the option. */
const cniVariables = {
  cniConfigureRpfilter: ["AWS_VPC_K8S_CNI_CONFIGURE_RPFILTER"],
  cniCustomNetworkCfg: ["AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG", false],
  cniExternalSnat: ["AWS_VPC_K8S_CNI_EXTERNALSNAT", false],
  customNetworkConfig: ["AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"],
  enablePodEni: ["ENABLE_POD_ENI", false],
  enablePrefixDelegation: ["ENABLE_PREFIX_DELEGATION"],
  eniConfigLabelDef: ["ENI_CONFIG_LABEL_DEF"],
  eniMtu: ["AWS_VPC_ENI_MTU", 9001],
  externalSnat: ["AWS_VPC_K8S_CNI_EXTERNALSNAT"],
  logFile: ["AWS_VPC_K8S_CNI_LOG_FILE", "/host/var/log/aws-routed-eni/ipamd.log"],
  logLevel: ["AWS_VPC_K8S_CNI_LOGLEVEL", "DEBUG"],
  nodePortSupport: ["AWS_VPC_CNI_NODE_PORT_SUPPORT"],
  pluginLogFile: ["AWS_VPC_K8S_PLUGIN_LOG_FILE", "/var/log/aws-routed-eni/plugin.log"],
  pluginLogLevel: ["AWS_VPC_K8S_PLUGIN_LOG_LEVEL", "DEBUG"],
  vethPrefix: ["AWS_VPC_K8S_CNI_VETHPREFIX", "eni"],
  warmEniTarget: ["WARM_ENI_TARGET", 1],
  warmIpTarget: ["WARM_IP_TARGET"],
  warmPrefixTarget: ["WARM_PREFIX_TARGET"],
} as const;
type CniVariable = keyof typeof cniVariables;

export interface VpcCniOptions extends Settings, Partial<Record<CniVariable, Input<string | number | boolean>>> {
  addonVersion?: Input<string>;
  disableTcpEarlyDemux?: Input<boolean>;
  enableNetworkPolicy?: Input<boolean>;
  serviceAccountRoleArn?: Input<string>;
}

export const vpcCniOptions: (keyof VpcCniOptions)[] = [
  ...(Object.keys(cniVariables) as CniVariable[]),
  ...settings,
  "addonVersion",
  "disableTcpEarlyDemux",
  "enableNetworkPolicy",
  "serviceAccountRoleArn",
];

export interface VpcCniAddonArgs extends VpcCniOptions {
  clusterName: Input<string>;
  /** Chooses the add-on's version, unless addonVersion does. */
  clusterVersion?: Input<string>;
  tags?: Tags;
}

function cniConfiguration({
  configurationValues: own = {},
  enableNetworkPolicy,
  disableTcpEarlyDemux = false,
  ...options
}: any): object {
  const env: Record<string, string> = {};
  for (const [option, [variable, usual]] of Object.entries<readonly [string, unknown?]>(cniVariables)) {
    const value = options[option] ?? usual;
    if (value !== undefined) {
      env[variable] = String(value);
    }
  }
  return {
    enableNetworkPolicy: enableNetworkPolicy?.toString(),
    ...own,
    env: { ...env, ...own.env },
    init: { ...own.init, env: { DISABLE_TCP_EARLY_DEMUX: String(disableTcpEarlyDemux), ...own.init?.env } },
  };
}

/** The add-on that gives pods their addresses. */
export class VpcCniAddon extends EksComponent {
  declare readonly addon: Output<Aws.eks.Addon>;

  constructor(name: string, args: VpcCniAddonArgs, opts?: ComponentResourceOptions) {
    super("VpcCniAddon", name, args, { ...opts, aliases: [...(opts?.aliases ?? []), { type: "eks:index:VpcCni" }] });
    const a = this.assembly;
    a.only(args, [...vpcCniOptions, "clusterName", "clusterVersion", "tags"]);
    const { clusterName, clusterVersion, tags, addonVersion, serviceAccountRoleArn, ...options } = args;
    a.atMostOne({ externalSnat: args.externalSnat, cniExternalSnat: args.cniExternalSnat });
    a.atMostOne({ customNetworkConfig: args.customNetworkConfig, cniCustomNetworkCfg: args.cniCustomNetworkCfg });
    if (!addonVersion && !clusterVersion) {
      a.refuse("it needs addonVersion or clusterVersion");
    }
    const chosen = { ...options, version: addonVersion, configurationValues: derive(options, cniConfiguration) };
    const addon = coreAddon(a, "vpc-cni", { name: clusterName, version: clusterVersion }, chosen, tags);
    this.publish({ addon: a.add("eks.Addon", "", { ...addon, serviceAccountRoleArn }) });
  }
}

export interface AddonArgs extends Omit<Aws.eks.AddonArgs, "clusterName" | "configurationValues"> {
  cluster: Cluster;
  configurationValues?: Input<object>;
}

/** Any of EKS's add-ons. Its parent is the cluster. */
export class Addon extends EksComponent {
  declare readonly addon: Output<Aws.eks.Addon>;

  constructor(name: string, args: AddonArgs, opts?: ComponentResourceOptions) {
    super("Addon", name, args, { ...opts, parent: args.cluster });
    const { cluster, configurationValues, ...own } = args;
    const clusterName =
      (cluster?.eksCluster as Output<any> | undefined)?.name ?? this.refuse("it needs cluster, an eks.Cluster");
    this.publish({
      addon: this.assembly.add("eks.Addon", "", {
        ...own,
        clusterName,
        configurationValues: asJSON(configurationValues),
      }),
    });
  }
}
