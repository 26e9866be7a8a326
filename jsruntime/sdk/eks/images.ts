// The images that AWS publishes for nodes, and which of them a node group means.
import { aws, derive } from "../awsx/component";
import type { Input, Output } from "../pulumi/output";
import type { Assembly } from "./assembly";

export const OperatingSystem = {
  AL2: "AL2",
  AL2023: "AL2023",
  Bottlerocket: "Bottlerocket",
  RECOMMENDED: "AL2023",
} as const;
export type OperatingSystem = (typeof OperatingSystem)[keyof typeof OperatingSystem];

export const AmiType = {
  AL2X86_64: "AL2_x86_64",
  AL2X86_64GPU: "AL2_x86_64_GPU",
  AL2Arm64: "AL2_ARM_64",
  AL2023X86_64Standard: "AL2023_x86_64_STANDARD",
  AL2023Arm64Standard: "AL2023_ARM_64_STANDARD",
  AL2023X86_64Nvidia: "AL2023_x86_64_NVIDIA",
  BottlerocketArm64: "BOTTLEROCKET_ARM_64",
  BottlerocketX86_64: "BOTTLEROCKET_x86_64",
  BottlerocketArm64Nvidia: "BOTTLEROCKET_ARM_64_NVIDIA",
  BottlerocketX86_64Nvidia: "BOTTLEROCKET_x86_64_NVIDIA",
} as const;
export type AmiType = (typeof AmiType)[keyof typeof AmiType];

export interface ImageChoice {
  /** The default is AL2023. */
  operatingSystem?: Input<OperatingSystem>;
  amiType?: Input<string>;
  amiId?: Input<string>;
  gpu?: Input<boolean>;
}

export interface Image {
  system: "AL2023" | "Bottlerocket";
  arm: boolean;
  gpu: boolean;
}

export function amiTypeOf({ system, arm, gpu }: Image): string {
  const processor = arm ? "ARM_64" : "x86_64";
  return system === "AL2023"
    ? `AL2023_${processor}_${gpu ? "NVIDIA" : "STANDARD"}`
    : `BOTTLEROCKET_${processor}${gpu ? "_NVIDIA" : ""}`;
}

/** The public SSM parameter that holds the id of the newest image for a version of Kubernetes. */
function parameterOf({ system, arm, gpu }: Image, version: string): string {
  const processor = arm ? "arm64" : "x86_64";
  const variant = gpu ? "nvidia" : "standard";
  return system === "AL2023"
    ? `/aws/service/eks/optimized-ami/${version}/amazon-linux-2023/${processor}/${variant}/recommended/image_id`
    : `/aws/service/bottlerocket/aws-k8s-${version}${gpu ? "-nvidia" : ""}/${processor}/latest/image_id`;
}

const systems = ["AL2023", "Bottlerocket"] as const;
const images: Image[] = systems.flatMap((system) =>
  [false, true].flatMap((arm) => [false, true].map((gpu) => ({ system, arm, gpu }))),
);

/** Graviton families have a g after their generation, as in m7g and c6gn. The first, a1, came before that rule. */
const isArm = (instanceType: string) => /^(a1\.|[a-z]+\d+g)/.test(instanceType);

export function chooseImage(
  a: Assembly,
  { operatingSystem, amiType, amiId, gpu }: ImageChoice,
  instanceTypes: unknown,
): Output<Image> {
  a.atMostOne({ amiId, gpu: gpu || undefined });
  a.atMostOne({ amiType, gpu: gpu || undefined });
  return derive([operatingSystem, amiType, gpu, instanceTypes], ([system, type, accelerated = false, sizes = []]) => {
    if (system === "AL2" || type?.startsWith("AL2_")) {
      a.refuse("Amazon Linux 2 is not available in Cairn, since its EKS images have ended: use AL2023 or Bottlerocket");
    }
    if (type) {
      const named =
        images.find((image) => amiTypeOf(image) === type) ??
        a.refuse(`amiType "${type}" is not one of ${images.map(amiTypeOf).join(", ")}`);
      return (system ?? named.system) === named.system
        ? named
        : a.refuse(`amiType ${type} is not an image of ${system}`);
    }
    const arm = sizes.some(isArm);
    if (arm && !sizes.every(isArm)) {
      a.refuse(`the instance types ${sizes.join(", ")} mix Arm and x86, and a group has one image`);
    }
    const chosen = images.find(
      (image) => image.system === (system ?? "AL2023") && image.arm === arm && image.gpu === accelerated,
    );
    return chosen ?? a.refuse(`operatingSystem "${system}" is not one of ${systems.join(", ")}`);
  });
}

export function newestAmi(a: Assembly, image: Output<Image>, version: unknown): Output<string> {
  const name = derive([image, version], ([known, release]) => parameterOf(known, release));
  // The provider marks every parameter's value as secret, and gives a plain parameter's here too.
  return aws.ssm.getParameterOutput({ name }, a.below).insecureValue;
}

/** The disk that holds containers. Bottlerocket keeps them apart from the system. */
export function dataDevice(a: Assembly, image: Output<Image>, amiId?: Input<string>): Output<string> {
  const own = () =>
    aws.ec2.getAmiOutput({ includeDeprecated: true, filters: [{ name: "image-id", values: [amiId] }] }, a.below)
      .rootDeviceName;
  return derive(image, ({ system }: Image) => (system === "Bottlerocket" ? "/dev/xvdb" : amiId ? own() : "/dev/xvda"));
}
