import type * as Aws from "@pulumi/aws";
import { aws, derive, shortHash } from "../awsx/component";
import type { Output } from "../pulumi/output";
import { type Assembly, EksComponent, type Tags } from "./assembly";

interface Duty {
  service: string;
  policies: string[];
  actions?: string[];
  description?: string;
}

/** The ARN of one of AWS's own policies, in the partition that the provider works in. */
export function policyArn(a: Assembly, service: "iam" | "eks", name: string): Output<string> {
  const kind = service === "iam" ? "policy" : "cluster-access-policy";
  return derive(
    aws.getPartitionOutput({}, a.below).partition,
    (partition) => `arn:${partition}:${service}::aws:${kind}/${name}`,
  );
}

/** A role for an AWS service. What uses it depends on this component, so that the policies outlive their user. */
export class ServiceRole extends EksComponent {
  readonly role: Aws.iam.Role;

  constructor(
    owner: Assembly,
    suffix: string,
    { service, policies, actions = ["sts:AssumeRole"], description }: Duty,
    tags?: Tags,
  ) {
    super("ServiceRole", `${owner.name}-${suffix}`, {}, owner.below);
    const a = this.assembly;
    const trust = {
      Version: "2012-10-17",
      Statement: [{ Action: actions, Effect: "Allow", Principal: { Service: [`${service}.amazonaws.com`] } }],
    };
    const role = a.add("iam.Role", "role", { description, assumeRolePolicy: JSON.stringify(trust), tags });
    for (const policy of policies) {
      a.add("iam.RolePolicyAttachment", shortHash(`arn:aws:iam::aws:policy/${policy}`), {
        role: role.name,
        policyArn: policyArn(a, "iam", policy),
      });
    }
    this.role = role;
  }
}

export function controlPlaneDuty(autoMode: boolean): Duty {
  const more = autoMode ? ["Compute", "BlockStorage", "LoadBalancing", "Networking"] : [];
  return {
    service: "eks",
    policies: ["Cluster", ...more].map((area) => `AmazonEKS${area}Policy`),
    actions: ["sts:AssumeRole", "sts:TagSession"],
    description: "The role that the control plane acts in",
  };
}

export const nodeDuty: Duty = {
  service: "ec2",
  policies: ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"],
};
export const autoNodeDuty: Duty = {
  service: "ec2",
  policies: ["AmazonEKSWorkerNodeMinimalPolicy", "AmazonEC2ContainerRegistryPullOnly"],
};
export const fargateDuty: Duty = { service: "eks-fargate-pods", policies: ["AmazonEKSFargatePodExecutionRolePolicy"] };
