import type { Input, Inputs } from "./output";
import { type ID, ProviderResource, type Resource, type URN } from "./resource";

/** The parts of a resource's name that used to be different. */
export interface Alias {
  name?: Input<string>;
  type?: Input<string>;
  parent?: Resource | Input<URN>;
  stack?: Input<string>;
  project?: Input<string>;
}

export interface CustomTimeouts {
  create?: string;
  update?: string;
  delete?: string;
}

export interface ResourceOptions {
  id?: Input<ID>;
  parent?: Resource;
  dependsOn?: Input<Input<Resource>[]> | Input<Resource>;
  protect?: boolean;
  ignoreChanges?: string[];
  replaceOnChanges?: string[];
  version?: string;
  aliases?: Input<URN | Alias>[];
  provider?: ProviderResource;
  customTimeouts?: CustomTimeouts;
  transformations?: ResourceTransformation[];
  transforms?: ResourceTransform[];
  retainOnDelete?: boolean;
  deletedWith?: Resource;
  /** Accepted, and has no effect. */
  pluginDownloadURL?: string;
}

export interface CustomResourceOptions extends ResourceOptions {
  deleteBeforeReplace?: boolean;
  additionalSecretOutputs?: string[];
  import?: ID;
}

export interface ComponentResourceOptions extends ResourceOptions {
  providers?: Record<string, ProviderResource> | ProviderResource[];
}

export interface InvokeOptions {
  parent?: Resource;
  provider?: ProviderResource;
  version?: string;
  /** Accepted, and has no effect. */
  async?: boolean;
}

export interface InvokeOutputOptions extends InvokeOptions {
  dependsOn?: Input<Input<Resource>[]> | Input<Resource>;
}

export interface ResourceTransformationResult {
  props: Inputs;
  opts: ResourceOptions;
}
export interface ResourceTransformationArgs extends ResourceTransformationResult {
  resource: Resource;
  type: string;
  name: string;
}
export type ResourceTransformation = (args: ResourceTransformationArgs) => ResourceTransformationResult | undefined;

export type ResourceTransformResult = ResourceTransformationResult;
export interface ResourceTransformArgs extends ResourceTransformResult {
  custom: boolean;
  type: string;
  name: string;
}
export type ResourceTransform = (
  args: ResourceTransformArgs,
) => Promise<ResourceTransformResult | undefined> | ResourceTransformResult | undefined;

/** Returns the providers that options name, by package. `provider` outranks `providers`. */
export function providersIn(opts: ComponentResourceOptions): Record<string, ProviderResource> {
  const byPackage: Record<string, ProviderResource> = {};
  for (const provider of [...Object.values(opts.providers ?? {}), opts.provider]) {
    // Anything else is refused when the options are read.
    if (provider instanceof ProviderResource) {
      byPackage[provider.getPackage()] = provider;
    }
  }
  return byPackage;
}
