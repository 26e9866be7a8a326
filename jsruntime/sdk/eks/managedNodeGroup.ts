import type * as Aws from "@pulumi/aws";
import { derive } from "../awsx/component";
import type { ComponentResourceOptions } from "../pulumi/options";
import type { Input, Output } from "../pulumi/output";
import { type Assembly, EksComponent } from "./assembly";
import type { Cluster } from "./cluster";
import type { CoreData } from "./clusterArgs";
import { amiTypeOf, chooseImage, dataDevice, type Image, type ImageChoice, newestAmi } from "./images";
import { clusterOf } from "./nodeGroup";
import { base64, type BootOptions, userData } from "./userData";

export interface ManagedNodeGroupArgs
  extends
    Partial<Omit<Aws.eks.NodeGroupArgs, "amiType" | "scalingConfig">>,
    ImageChoice,
    Pick<BootOptions, "kubeletExtraArgs" | "nodeadmExtraOptions" | "bottlerocketSettings"> {
  cluster: Input<Cluster | CoreData>;
  nodeRole?: Input<Aws.iam.Role>;
  /** The defaults are 2, 1 and 2. */
  scalingConfig?: Input<{ desiredSize?: Input<number>; minSize?: Input<number>; maxSize?: Input<number> }>;
  /** Leaves the number of nodes to an autoscaler. */
  ignoreScalingChanges?: boolean;
  enableIMDSv2?: Input<boolean>;
  /** The whole of the user data, which must then join the cluster itself. */
  userData?: Input<string>;
}

const bootOptions = ["kubeletExtraArgs", "nodeadmExtraOptions", "bottlerocketSettings"] as const;
/** With one of these the launch template names the image, and EKS adds no user data of its own. */
const ownBoot = [...bootOptions, "userData", "amiId"] as const;
const effects: Record<string, string> = {
  NO_SCHEDULE: "NoSchedule",
  NO_EXECUTE: "NoExecute",
  PREFER_NO_SCHEDULE: "PreferNoSchedule",
};

function launchTemplate(a: Assembly, cluster: any, args: ManagedNodeGroupArgs, boots: boolean): object {
  const { amiId, diskSize, enableIMDSv2, labels, version } = args;
  const image = chooseImage(a, args, args.instanceTypes);
  const taints = derive<any>(args.taints, (all: any[] = []) =>
    Object.fromEntries(all.map(({ key, value, effect }) => [key, { value, effect: effects[effect] }])),
  );
  const boot = () => ({
    imageId: amiId ?? newestAmi(a, image, version ?? cluster.version),
    userData: args.userData ? base64(args.userData) : userData(a, image, cluster, { ...args, labels, taints }),
  });
  const httpTokens = derive(enableIMDSv2, (on) => (on ? "required" : "optional"));
  const template = a.add("ec2.LaunchTemplate", "launchTemplate", {
    ...(boots && boot()),
    blockDeviceMappings: diskSize && [{ deviceName: dataDevice(a, image, amiId), ebs: { volumeSize: diskSize } }],
    // Two hops, so that pods can reach the metadata service.
    metadataOptions:
      enableIMDSv2 === undefined ? undefined : { httpEndpoint: "enabled", httpTokens, httpPutResponseHopLimit: 2 },
  });
  return { id: template.id, version: derive(template.latestVersion, String) };
}

/** Without a type EKS takes its usual image for x86, even for Arm instances. */
function impliedAmiType(
  a: Assembly,
  args: Omit<ManagedNodeGroupArgs, "cluster">,
): Output<string | undefined> | undefined {
  const chosen = args.operatingSystem || args.gpu;
  if (!chosen && (args.launchTemplate || !args.instanceTypes)) {
    return undefined;
  }
  return derive(chooseImage(a, args, args.instanceTypes), (image: Image) =>
    chosen || image.arm ? amiTypeOf(image) : undefined,
  );
}

/** Nodes that EKS launches, joins and upgrades. */
export class ManagedNodeGroup extends EksComponent {
  declare readonly nodeGroup: Output<Aws.eks.NodeGroup>;

  constructor(name: string, args: ManagedNodeGroupArgs, opts?: ComponentResourceOptions) {
    super("ManagedNodeGroup", name, args, opts);
    const a = this.assembly;
    const { cluster: given, nodeRole, ignoreScalingChanges, operatingSystem, gpu, ...own } = args;
    const { cluster, core } = clusterOf(a, given);
    const boots = ownBoot.some((key) => args[key] !== undefined);
    this.#check(args, boots);

    const group: Record<string, unknown> = {
      ...own,
      clusterName: own.clusterName ?? cluster.name,
      nodeRoleArn:
        own.nodeRoleArn ?? a.outputOf("nodeRole", nodeRole ?? a.refuse("it needs nodeRole or nodeRoleArn"), "arn"),
      subnetIds: own.subnetIds ?? core.subnetIds,
      scalingConfig: derive(own.scalingConfig, (sizes) => ({ desiredSize: 2, minSize: 1, maxSize: 2, ...sizes })),
      amiType: own.amiType ?? impliedAmiType(a, { ...own, operatingSystem, gpu }),
      // The program's own launch template may name an image, and EKS then refuses a version.
      version: own.version ?? (own.launchTemplate ? undefined : cluster.version),
    };
    if (boots || args.enableIMDSv2 !== undefined) {
      group.launchTemplate = launchTemplate(a, cluster, args, boots);
      for (const key of [...ownBoot, "enableIMDSv2", "diskSize", ...(boots ? ["amiType", "version"] : [])]) {
        delete group[key];
      }
    }
    const ignoreChanges = ignoreScalingChanges ? ["scalingConfig.desiredSize"] : undefined;
    this.publish({ nodeGroup: a.add("eks.NodeGroup", "", group, { ignoreChanges }) });
  }

  /** The provider checks the arguments that are its own. */
  #check(args: ManagedNodeGroupArgs, boots: boolean): void {
    const a = this.assembly;
    const { bootstrapExtraArgs, enableEfaSupport, placementGroupAvailabilityZone } = args as any;
    a.only({ bootstrapExtraArgs, enableEfaSupport, placementGroupAvailabilityZone }, []);
    a.plain({ ignoreScalingChanges: args.ignoreScalingChanges });
    a.atMostOne({ nodeRole: args.nodeRole, nodeRoleArn: args.nodeRoleArn });
    a.atMostOne({ amiType: args.amiType, gpu: args.gpu || undefined });
    for (const key of [...ownBoot, "enableIMDSv2"] as const) {
      a.atMostOne({ launchTemplate: args.launchTemplate, [key]: args[key] });
    }
    for (const key of bootOptions) {
      a.atMostOne({ userData: args.userData, [key]: args[key] });
    }
    if (boots && args.releaseVersion) {
      a.refuse(`releaseVersion cannot be given with any of ${ownBoot.join(", ")}: name the image with amiId`);
    }
  }
}
