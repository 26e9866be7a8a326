// Resources whose provider is an object in the program. Its methods run in this runtime, called from dynamic.go.
import * as host from "../host/dynamic";
import type { CustomResourceOptions } from "./options";
import type { Inputs } from "./output";
import { CustomResource, type ID } from "./resource";

export interface CheckFailure {
  readonly property: string;
  readonly reason: string;
}

export interface CheckResult<In = any> {
  readonly inputs?: In;
  readonly failures?: CheckFailure[];
}

export interface DiffResult {
  readonly changes?: boolean;
  readonly replaces?: string[];
  readonly stables?: string[];
  /** A replace deletes first unless this is false, since the old and the new may be one real thing. */
  readonly deleteBeforeReplace?: boolean;
}

export interface CreateResult<Out = any> {
  readonly id: ID;
  readonly outs?: Out;
}

export interface ReadResult<Out = any> {
  /** Leave this out if the object is gone. */
  readonly id?: ID;
  readonly props?: Out;
}

export interface UpdateResult<Out = any> {
  readonly outs?: Out;
}

export interface Config {
  get(key: string): string | undefined;
  require(key: string): string;
}

export interface ConfigureRequest {
  config: Config;
}

export interface ResourceProvider<In = any, Out = any> {
  configure?: (request: ConfigureRequest) => Promise<void>;
  check?: (olds: In, news: In) => Promise<CheckResult<In>>;
  diff?: (id: ID, olds: Out, news: In) => Promise<DiffResult>;
  create: (inputs: In) => Promise<CreateResult<Out>>;
  read?: (id: ID, props?: Out) => Promise<ReadResult<Out>>;
  update?: (id: ID, olds: Out, news: In) => Promise<UpdateResult<Out>>;
  delete?: (id: ID, props: Out) => Promise<void>;
}

const config: Config = {
  get: (key) => host.config(key) ?? undefined,
  require(key) {
    const value = this.get(key);
    if (value === undefined) {
      throw new Error(`missing required configuration "${key}": set it with \`cairn config set\``);
    }
    return value;
  },
};

const configured = new Map<ResourceProvider, Promise<void> | undefined>();

async function serve(provider: any, method: string, args: unknown[]): Promise<unknown> {
  if (typeof provider[method] !== "function") {
    return null;
  }
  if (!configured.has(provider)) {
    configured.set(provider, provider.configure?.({ config }));
  }
  await configured.get(provider);
  return (await provider[method](...args)) ?? {};
}

export abstract class Resource extends CustomResource {
  constructor(
    provider: ResourceProvider,
    name: string,
    props: Inputs,
    opts?: CustomResourceOptions,
    module?: string,
    type = "Resource",
  ) {
    if (typeof provider?.create !== "function") {
      throw new TypeError(`the dynamic resource "${name}" needs a provider with a create method`);
    }
    super(`pulumi-nodejs:dynamic${module ? `/${module}` : ""}:${type}`, name, props, opts);
    host.attach(this, (method, args, resolve, reject) => void serve(provider, method, args).then(resolve, reject));
  }
}
