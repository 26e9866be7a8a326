import * as host from "../host/resource";
import type {
  ComponentResourceOptions,
  CustomResourceOptions,
  ResourceOptions,
  ResourceTransform,
  ResourceTransformation,
} from "./options";
import type { Input, Inputs, Output } from "./output";

declare function require(path: "./firstRelease"): typeof import("./firstRelease");
declare function require(path: "./options"): typeof import("./options");
declare function require(path: "./transformations"): typeof import("./transformations");
declare function require(path: "./transforms"): typeof import("./transforms");

export type ID = string;
export type URN = string;

/** The options that a resource's children inherit, as they were when the resource was declared. */
export interface InheritableOptions {
  readonly transformations: readonly ResourceTransformation[];
  readonly transforms: readonly ResourceTransform[];
  readonly providers: Readonly<Record<string, ProviderResource>>;
  /** Only for transforms to see. The engine hands the option down itself. */
  readonly protect?: boolean;
}

const nothing: InheritableOptions = { transformations: [], transforms: [], providers: {} };
let stackOptions = nothing;
/** A resource with nothing to hand down has no entry, so most cost nothing. */
export const inheritableByResource = new Map<Resource, InheritableOptions>();

export function inheritableOf(resource: Resource): InheritableOptions {
  return inheritableByResource.get(resource) ?? nothing;
}

export function addStackTransformation(transformation: ResourceTransformation): void {
  stackOptions = { ...stackOptions, transformations: [...stackOptions.transformations, transformation] };
}

function withOptions(inherited: InheritableOptions, opts: ComponentResourceOptions): InheritableOptions {
  if (opts.transforms) {
    require("./transforms").enableTransforms();
  } else if (!opts.provider && !opts.providers && opts.protect === undefined) {
    return inherited;
  }
  return {
    transformations: inherited.transformations,
    transforms: [...(opts.transforms ?? []), ...inherited.transforms],
    providers: { ...inherited.providers, ...require("./options").providersIn(opts) },
    protect: opts.protect ?? inherited.protect,
  };
}

/** A resource's arguments as its transformations have left them. */
export interface Declaration {
  parent: Resource | undefined;
  props: Inputs;
  /** The props and the options for the engine, or promises of them. */
  inputs: unknown;
  options: unknown;
}

/** Runs a resource's transformations, and records what it hands down. */
function prepare(resource: Resource, type: string, name: string, props: Inputs, opts?: ResourceOptions): Declaration {
  // As in Pulumi, a transformation that assigns to opts.parent does not move the resource.
  const parent = opts?.parent;
  let inheritable = parent ? inheritableOf(parent) : stackOptions;
  if (opts?.transformations) {
    inheritable = { ...inheritable, transformations: [...opts.transformations, ...inheritable.transformations] };
  }
  if (inheritable.transformations.length > 0) {
    const subject = { resource, type, name, props, opts: opts ?? {} };
    ({ props, opts } = require("./transformations").runTransformations(inheritable.transformations, subject));
  }
  if (opts) {
    inheritable = withOptions(inheritable, opts);
  }
  if (inheritable !== nothing) {
    inheritableByResource.set(resource, inheritable);
  }
  return { parent, props, inputs: props, options: opts };
}

/** Marks the classes of provider packages, whose prototypes have their outputs already. It holds their ClassFacts. */
export const generated = Symbol("generated");

export abstract class Resource {
  declare readonly urn: Output<URN>;

  static isInstance(value: unknown): value is Resource {
    return value instanceof Resource;
  }

  constructor(type: string, name: string, custom: boolean, props: Inputs = {}, opts?: ResourceOptions, remote = false) {
    if (typeof type !== "string" || type === "") {
      throw new TypeError("a resource needs a type, as a string");
    }
    if (typeof name !== "string" || name === "") {
      throw new TypeError(`a resource of type ${type} needs a name, as a plain string and not an Output`);
    }
    if (remote) {
      throw new Error(`${type} is not available in Cairn: it is a component that needs Pulumi's own plugin`);
    }

    const declaration = host.firstFormat
      ? require("./firstRelease").prepare(this, type, name, custom, props, opts)
      : prepare(this, type, name, props, opts);
    host.declare(this, type, name, custom, declaration.parent, declaration.inputs, declaration.options);

    if (custom && !(generated in this)) {
      for (const key of Object.keys(declaration.props ?? {})) {
        if (key !== "id" && key !== "urn") {
          (this as Inputs)[key] = host.property(this, key);
        }
      }
    }
  }

  /** Returns the provider that this resource or one above it chose for a type's package, if any did. */
  getProvider(token: string): ProviderResource | undefined {
    return inheritableOf(this).providers[token.split(":")[0]];
  }

  get __name(): string {
    return host.identify(this).name;
  }

  get __pulumiType(): string {
    return host.identify(this).type;
  }
}

/** A resource that a provider manages. Each key of props becomes an Output of the same name. */
export abstract class CustomResource extends Resource {
  declare readonly id: Output<ID>;

  static override isInstance(value: unknown): value is CustomResource {
    return value instanceof CustomResource;
  }

  constructor(type: string, name: string, props?: Inputs, opts?: CustomResourceOptions) {
    super(type, name, true, props, opts);
  }
}

/** One configuration of a provider. */
export abstract class ProviderResource extends CustomResource {
  constructor(pkg: string, name: string, props?: Inputs, opts?: ResourceOptions) {
    super(`pulumi:providers:${pkg}`, name, props, opts);
  }

  getPackage(): string {
    return this.__pulumiType.split(":")[2];
  }
}

/** A group of resources under one name. */
export class ComponentResource<Data = any> extends Resource {
  #data?: Promise<Data>;
  #registered = false;

  static override isInstance(value: unknown): value is ComponentResource {
    return value instanceof ComponentResource;
  }

  constructor(type: string, name: string, args: Inputs = {}, opts?: ComponentResourceOptions, remote = false) {
    super(type, name, false, args, opts, remote);
    if (this.initialize !== ComponentResource.prototype.initialize) {
      this.#data = this.initialize(args, opts, name, type);
      host.initializing(this, this.#data);
    }
  }

  /** Override this to declare resources from async code. */
  protected async initialize(
    _args: Inputs,
    _opts?: ComponentResourceOptions,
    _name?: string,
    _type?: string,
  ): Promise<Data> {
    return undefined as Data;
  }

  /** Returns what initialize returned. */
  protected getData(): Promise<Data> {
    return this.#data ?? Promise.resolve(undefined as Data);
  }

  /** Records the component's outputs. Only the first call counts. */
  protected registerOutputs(outputs?: Input<Inputs>): void {
    if (!this.#registered) {
      this.#registered = true;
      host.registerOutputs(this, outputs);
    }
  }
}

export function resourceName(resource: Resource): string {
  return resource.__name;
}

export function resourceType(resource: Resource): string {
  return resource.__pulumiType;
}

host.defineOutputs(Resource.prototype, ["urn"]);
host.defineOutputs(CustomResource.prototype, ["id"]);
