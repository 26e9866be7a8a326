import { Component, derive } from "../awsx/component";
import type { ComponentResourceOptions, CustomResourceOptions } from "../pulumi/options";
import { type Input, Output } from "../pulumi/output";
import type { Resource } from "../pulumi/resource";

export type Tags = Input<Record<string, Input<string>>>;

/** Later sets win. */
export const mergeTags = (...sets: unknown[]): Output<Record<string, string>> =>
  derive(sets, (known) => Object.assign({}, ...known));

const noKubernetes = "it needs Pulumi's Kubernetes provider";
const noAmazonLinux2 = "it is for Amazon Linux 2, whose EKS images have ended";

/** Why Cairn lacks some of Pulumi's arguments. A program may still turn one off. */
const lacking: Record<string, string> = {
  bootstrapExtraArgs: `${noAmazonLinux2}; use nodeadmExtraOptions`,
  cloudFormationTags: "nodes are in an auto scaling group; use autoScalingGroupTags",
  creationRoleProvider: "give the cluster an aws.Provider that assumes the role",
  customInstanceRolePolicy: "attach the policy to a role, and give that as instanceRole",
  deployDashboard: noKubernetes,
  enableConfigMapMutable: noKubernetes,
  enableEfaSupport: "give a launchTemplate with the interfaces and the placement group",
  placementGroupAvailabilityZone: "give a launchTemplate with the placement group",
  proxy: "Cairn does not connect to the cluster; for AWS's API, set HTTPS_PROXY",
  securityContextPrivileged: noKubernetes,
  storageClasses: noKubernetes,
};

/** A component that is being declared, as the functions that declare its parts see it. */
export interface Assembly {
  name: string;
  /** The options that put a look-up or a resource below the component. */
  below: { parent: Resource };
  member(type: string, name: string, args: object, opts?: CustomResourceOptions): any;
  /** Declares a member, named by the component's name and a suffix. */
  add(type: string, suffix: string, args: object, opts?: CustomResourceOptions): any;
  refuse(problem: string): never;
  atMostOne(given: Record<string, unknown>): void;
  /** Refuses a key that is not one of the known, so that none is dropped. */
  only<T extends object>(given: T | undefined, known: readonly (keyof T)[], within?: string): void;
  /** Refuses Outputs, for arguments that decide which resources there are, or whose keys are checked. */
  plain(given: Record<string, unknown>): void;
  /** Reads an output of an argument that must be a resource. An id or an ARN in its place is an error. */
  outputOf(argument: string, resource: unknown, key: string): Output<string>;
}

export abstract class EksComponent extends Component {
  readonly #name: string;

  constructor(type: string, name: string, args: object, opts?: ComponentResourceOptions) {
    super(`eks:index:${type}`, name, args, opts);
    this.#name = name;
  }

  protected get assembly(): Assembly {
    return {
      name: this.#name,
      below: { parent: this },
      member: (type, name, args, opts) => this.member(type, name, args, opts),
      add: (type, suffix, args, opts) => this.member(type, suffix ? `${this.#name}-${suffix}` : this.#name, args, opts),
      refuse: (problem) => this.refuse(problem),
      atMostOne: (given) => this.atMostOne(given),
      only: (given, known, within) => this.#only(given, known, within),
      plain: (given) => this.#plain(given),
      outputOf: (argument, resource, key) =>
        derive(
          resource,
          (known) => known?.[key] ?? this.refuse(`${argument} takes a resource, and not its id, name or ARN`),
        ),
    };
  }

  #only(given: object | undefined, known: readonly PropertyKey[], within?: string): void {
    this.#plain({ [within ?? "its arguments"]: given });
    for (const [key, value] of Object.entries(given ?? {})) {
      if (value === undefined || known.includes(key)) {
        continue;
      }
      const name = within ? `${within}.${key}` : key;
      if (!Object.hasOwn(lacking, key)) {
        this.refuse(`it has no argument ${name}`);
      }
      if (value !== false) {
        this.refuse(`${name} is not available in Cairn: ${lacking[key]}`);
      }
    }
  }

  #plain(given: Record<string, unknown>): void {
    for (const [key, value] of Object.entries(given)) {
      if (Output.isInstance(value) || value instanceof Promise) {
        this.refuse(
          `${key} is read as the component is declared, so it must be a plain value, and not an Output or a secret`,
        );
      }
    }
  }
}
