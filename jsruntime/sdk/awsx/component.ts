// What the components of awsx and eks share. Their types, the names and parents of their members, and their defaults
// are those of Pulumi's packages, so that a stack which moves in keeps its resources.
import { reach } from "../host/boundary";
import * as outputs from "../host/output";
import crypto from "../node/crypto";
import type { ComponentResourceOptions, CustomResourceOptions } from "../pulumi/options";
import type { Output, OutputInstance } from "../pulumi/output";
import { ComponentResource, type CustomResource } from "../pulumi/resource";

declare function require(path: "@pulumi/aws"): any;

/** Untyped, so that the SDK's own code does not have to agree with each version of the provider. */
export const aws = require("@pulumi/aws");

/** Computes a value from inputs, with a function that declares no resource. */
export function derive<T>(inputs: unknown, compute: (values: any) => T | OutputInstance<T>): Output<T> {
  return outputs.derive(outputs.unwrap(inputs), compute);
}

export function shortHash(text: string): string {
  return String(crypto.createHash("sha1").update(text).digest("hex")).slice(0, 8);
}

export function sortKeys(value: any): any {
  if (Array.isArray(value) || typeof value !== "object" || value === null) {
    return Array.isArray(value) ? value.map(sortKeys) : value;
  }
  return Object.fromEntries(
    Object.keys(value)
      .toSorted()
      .map((key) => [key, sortKeys(value[key])]),
  );
}

export abstract class Component extends ComponentResource {
  readonly #members: CustomResource[] = [];
  readonly #label: string;
  /** Made now, so that a problem which shows only when inputs are known still points at the user's line. */
  readonly #refusal = new Error();

  constructor(type: string, name: string, args: object, opts?: ComponentResourceOptions) {
    super(type, name, args, opts);
    this.#label = `${type.replace(":index:", ":").replaceAll(":", ".")} "${name}"`;
  }

  /** Declares a member, such as "ec2.Subnet". Its parent is the component unless opts names another. */
  protected member(type: string, name: string, args: object, opts?: CustomResourceOptions): any {
    const [module, kind] = type.split(".");
    const member = new aws[module][kind](name, args, { parent: this, ...opts });
    this.#members.push(member);
    return member;
  }

  /** Makes the members that other components have declared count as this one's. */
  protected include(parts: Component[]): void {
    this.#members.push(...parts.flatMap((part) => part.#members));
  }

  protected refuse(problem: string): never {
    this.#refusal.message = `${this.#label}: ${problem}`;
    if (problem.includes("is not available in Cairn")) {
      reach(this.#refusal);
    }
    throw this.#refusal;
  }

  protected atMostOne(given: Record<string, unknown>): void {
    const set = Object.keys(given).filter((key) => given[key] !== undefined);
    if (set.length > 1) {
      this.refuse(`${set.join(" and ")} cannot be given together`);
    }
  }

  /**
   * Sets the component's properties, each as an Output that settles only once every member has: a service must not
   * start before its load balancer listens. The wait adds no dependency, so that replacing a route cannot drag along
   * whatever uses a subnet.
   */
  protected publish(values: Record<string, unknown>): void {
    const members = outputs.unwrap(this.#members.map((member) => member.urn));
    for (const [key, value] of Object.entries(values)) {
      const [output, resolve] = outputs.deferred();
      outputs.observe(members, () => resolve(outputs.unwrap(value)));
      Object.assign(this, { [key]: output });
    }
  }
}
