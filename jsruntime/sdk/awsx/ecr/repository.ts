import type * as Aws from "@pulumi/aws";
import type { ComponentResourceOptions } from "../../pulumi/options";
import type { Input, Output } from "../../pulumi/output";
import { Component, derive } from "../component";

export const LifecycleTagStatus = { Any: "any", Untagged: "untagged", Tagged: "tagged" } as const;
export type LifecycleTagStatus = (typeof LifecycleTagStatus)[keyof typeof LifecycleTagStatus];

export interface LifecycleRule {
  description?: Input<string>;
  tagStatus: Input<LifecycleTagStatus>;
  tagPrefixList?: Input<Input<string>[]>;
  maximumNumberOfImages?: Input<number>;
  /** In days. */
  maximumAgeLimit?: Input<number>;
}

export interface RepositoryArgs extends Aws.ecr.RepositoryArgs {
  /** The default keeps one untagged image. */
  lifecyclePolicy?: { rules?: Input<Input<LifecycleRule>[]>; skip?: boolean };
}

const usualRules: LifecycleRule[] = [
  { description: "remove untagged images", tagStatus: "untagged", maximumNumberOfImages: 1 },
];

/** An ECR repository with a lifecycle policy. */
export class Repository extends Component {
  declare readonly repository: Output<Aws.ecr.Repository>;
  declare readonly lifecyclePolicy: Output<Aws.ecr.LifecyclePolicy | undefined>;
  declare readonly url: Output<string>;

  constructor(name: string, args: RepositoryArgs = {}, opts?: ComponentResourceOptions) {
    super("awsx:ecr:Repository", name, args, opts);
    const { lifecyclePolicy: { rules = usualRules, skip } = {}, ...own } = args;
    const repository = this.member("ecr.Repository", name.toLowerCase(), own);
    const policy = {
      repository: repository.name,
      region: own.region,
      policy: derive(rules, (known) => this.#policy(known)),
    };
    const lifecyclePolicy = skip ? undefined : this.member("ecr.LifecyclePolicy", name.toLowerCase(), policy);
    this.publish({ repository, lifecyclePolicy, url: repository.repositoryUrl });
  }

  #policy(rules: LifecycleRule[]): string {
    // ECR wants the rule that matches any image last, and allows one.
    const general = rules.filter((rule) => rule.tagStatus === "any");
    if (general.length > 1) {
      this.refuse(`only one lifecycle rule can have the tagStatus "any"`);
    }
    const ordered = [...rules.filter((rule) => rule.tagStatus !== "any"), ...general];
    const entry = (rule: LifecycleRule, i: number) => ({
      rulePriority: i + 1,
      description: rule.description,
      selection: this.#selection(rule),
      action: { type: "expire" },
    });
    return JSON.stringify({ rules: ordered.map(entry) });
  }

  #selection({ tagStatus, tagPrefixList, maximumNumberOfImages, maximumAgeLimit }: LifecycleRule): object {
    const tags = {
      tagStatus,
      tagPrefixList:
        tagStatus === "tagged"
          ? (tagPrefixList ?? this.refuse("a rule for tagged images needs a tagPrefixList"))
          : undefined,
    };
    if (maximumNumberOfImages !== undefined) {
      return { ...tags, countType: "imageCountMoreThan", countNumber: maximumNumberOfImages };
    }
    const days = maximumAgeLimit ?? this.refuse("a lifecycle rule needs maximumNumberOfImages or maximumAgeLimit");
    return { ...tags, countType: "sinceImagePushed", countNumber: days, countUnit: "days" };
  }
}
