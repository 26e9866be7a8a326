// Transformations, transforms and mergeOptions as they were in Cairn's first release. Only a bundle of the first format
// uses them: one from history, or one for a stack that would lose an object to the present way (see upgrade.go). Stacks
// hold what this code computed, so its differences from Pulumi must stay.
import { join } from "./mergeOptions";
import type {
  ComponentResourceOptions,
  ResourceOptions,
  ResourceTransform,
  ResourceTransformArgs,
  ResourceTransformation,
  ResourceTransformationArgs,
  ResourceTransformResult,
} from "./options";
import type { Inputs } from "./output";
import {
  type Declaration,
  type InheritableOptions,
  inheritableByResource,
  type ProviderResource,
  type Resource,
} from "./resource";

type Subject = ResourceTransformationArgs & ResourceTransformArgs;

/** The stack's own functions. Each applies to the resources that are declared after it was added. */
export const root = {
  transformations: [] as ResourceTransformation[],
  transforms: [] as ResourceTransform[],
  providers: {},
};

/** Runs a resource's transformations now and its transforms afterwards. Both see the arguments as they were written. */
export function prepare(
  resource: Resource,
  type: string,
  name: string,
  custom: boolean,
  props: Inputs,
  opts: ResourceOptions | undefined,
): Declaration {
  const inheritable = opts ? inherit(resource, opts) : root;
  let args: Subject = { resource, type, name, custom, props, opts: opts ?? {} };
  for (const transformation of inheritable.transformations) {
    args = withResult(args, transformation(args));
  }
  const declaration = { parent: opts?.parent, props: args.props, inputs: args.props, options: args.opts };
  const transforms = inheritable === root ? [...root.transforms] : [...inheritable.transforms, ...root.transforms];
  if (transforms.length === 0) {
    return declaration;
  }

  // Transforms often change their arguments in place, and the program may pass the same objects again.
  let result = Promise.resolve({ ...args, props: { ...args.props }, opts: { ...args.opts } });
  for (const transform of transforms) {
    result = result.then(async (subject) => withResult(subject, await transform(subject)));
  }
  return { ...declaration, inputs: result.then((last) => last.props), options: result.then((last) => last.opts) };
}

function inherit(resource: Resource, opts: ComponentResourceOptions): InheritableOptions {
  const above = (opts.parent && inheritableByResource.get(opts.parent)) || root;
  let own = above;
  if (opts.transformations || opts.transforms || opts.provider || opts.providers) {
    own = {
      transformations: [...(opts.transformations ?? []), ...above.transformations],
      transforms: [...(opts.transforms ?? []), ...(above === root ? [] : above.transforms)],
      providers: { ...above.providers, ...providersIn(opts) },
    };
  }
  if (own !== root) {
    inheritableByResource.set(resource, own);
  }
  return own;
}

function withResult(args: Subject, result: ResourceTransformResult | undefined): Subject {
  if (!result) {
    return args;
  }
  if (result.opts && result.opts.parent !== args.opts.parent) {
    throw new Error(`a transformation cannot change the parent of ${args.type} "${args.name}"`);
  }
  return { ...args, props: result.props, opts: result.opts ?? args.opts };
}

/** Here `providers` outranks `provider`. */
function providersIn(opts: ComponentResourceOptions): Record<string, ProviderResource> {
  const byPackage: Record<string, ProviderResource> = {};
  for (const provider of [opts.provider, ...Object.values(opts.providers ?? {})]) {
    if (provider) {
      byPackage[provider.getPackage()] = provider;
    }
  }
  return byPackage;
}

/** Here an undefined displaces nothing, and a lone provider comes back as `provider`. */
export function mergeOptions(first: any, second: any): ResourceOptions {
  const merged = { ...first };
  for (const [key, value] of Object.entries(second ?? {})) {
    if (key === "dependsOn" || Array.isArray(merged[key]) || Array.isArray(value)) {
      merged[key] = join(merged[key], value);
    } else if (value !== undefined && value !== null) {
      merged[key] = value;
    }
  }

  delete merged.provider;
  delete merged.providers;
  const providers = { ...providersIn(first ?? {}), ...providersIn(second ?? {}) };
  const chosen = Object.values(providers);
  if (chosen.length === 1) {
    merged.provider = chosen[0];
  } else if (chosen.length > 1) {
    merged.providers = providers;
  }
  return merged;
}
