// Transforms, which run just before a resource is registered. In Pulumi the engine calls them, so they see inputs that
// have been waited for, and options in the engine's spelling. transforms.go does the waiting.
import * as outputs from "../host/output";
import * as host from "../host/resource";
import * as stack from "../host/stack";
import { withClassArguments } from "./classArguments";
import {
  type ComponentResourceOptions,
  type CustomResourceOptions,
  providersIn,
  type ResourceTransform,
} from "./options";
import type { Inputs } from "./output";
import { ComponentResource, CustomResource, inheritableOf, type Resource } from "./resource";

type Options = CustomResourceOptions & ComponentResourceOptions;

interface Arguments {
  props: Inputs;
  opts: Options;
}

const stackTransforms: ResourceTransform[] = [];

export function addStackTransform(transform: ResourceTransform): void {
  stackTransforms.push(transform);
  enableTransforms();
}

/** Until this is called, declaring a resource does no work for transforms. */
export function enableTransforms(): void {
  host.setTransformer((resource, source) => {
    const transforms = [...inheritableOf(resource).transforms, ...stackTransforms];
    return transforms.length > 0 ? runTransforms(transforms, resource, source) : undefined;
  });
}

async function runTransforms(
  transforms: ResourceTransform[],
  resource: Resource,
  source: host.TransformArguments,
): Promise<Arguments> {
  const given: Arguments = source.first();
  const { type, name } = host.identify(resource);
  const custom = CustomResource.isInstance(resource);
  const completed = withClassArguments(resource, given.props, given.opts);
  const parent = given.opts.parent ?? stackResource();
  const inherited = custom ? resource.getProvider(type) : undefined;
  let props = completed.props;
  let opts: Options = completed.opts;
  // Only a true is handed down here: an explicit false would lift the protection that state has.
  const protect = opts.protect ?? (inheritableOf(resource).protect || undefined);
  opts = { ...opts, provider: opts.provider ?? inherited, protect };

  let returned = false;
  for (const transform of transforms) {
    if (returned) {
      ({ props, opts } = await source.next(props, withoutStackResource(opts)));
    }
    const args = { custom, type, name, props: copyOfProps(props), opts: completeOptions(opts, custom, parent) };
    const before = copyOf(args);
    const result = await transform(args);
    if (!result && !isSame(args, before)) {
      warnOfChangeInPlace(type, name);
    }
    if (result && result.props === undefined) {
      throw new Error(`a transform of ${type} "${name}" returned no props: return { props, opts }, or undefined`);
    }
    if (result?.opts?.parent && result.opts.parent !== parent) {
      throw new Error(`a transform cannot change the parent of ${type} "${name}"`);
    }
    returned = Boolean(result);
    props = (result ?? args).props;
    opts = result?.opts ?? args.opts;
  }
  if (opts.provider === inherited && !given.opts.provider) {
    // The engine hands the parent's choice down itself, and knows what a transform made of it.
    opts = { ...opts, provider: undefined };
  }
  return completed.undo(props, withoutStackResource(opts));
}

/** Takes out stackResource, which the engine does not know: as the parent, and as the parent in an alias. */
function withoutStackResource(opts: Options): Options {
  const aliases = listOf(opts.aliases).map((alias) => {
    return root && isData(alias) && alias.parent === root ? { ...alias, parent: undefined } : alias;
  });
  return { ...opts, parent: undefined, aliases };
}

/** Returns a copy in which every list is there, so that a transform may add to one without checking. */
function completeOptions(opts: Options, custom: boolean, parent: Resource): Options {
  const complete: Options = {
    ...opts,
    parent,
    aliases: listOf(opts.aliases),
    dependsOn: listOf(opts.dependsOn),
    ignoreChanges: listOf(opts.ignoreChanges),
    replaceOnChanges: listOf(opts.replaceOnChanges),
    customTimeouts: { create: "", update: "", delete: "", ...opts.customTimeouts },
  };
  delete complete.transformations;
  delete complete.transforms;
  if (custom) {
    complete.additionalSecretOutputs = listOf(opts.additionalSecretOutputs);
    complete.import ??= "";
  } else {
    complete.providers = providersIn(opts);
    delete complete.provider;
  }
  return complete;
}

function listOf(value: unknown): any[] {
  return [value ?? []].flat();
}

function copyOfProps(props: Inputs): Inputs {
  return isData(props) ? Object.fromEntries(Object.entries(props).filter(([, value]) => value !== undefined)) : props;
}

function isData(value: any): boolean {
  if (typeof value !== "object" || value === null) {
    return false;
  }
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** Copies lists and plain objects. The depth is limited because a component's arguments may hold a cycle. */
function copyOf(value: any, depth = 4): any {
  if (!isData(value) || depth === 0) {
    return value;
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item, depth - 1)]));
}

function isSame(value: any, copy: any): boolean {
  if (Object.is(value, copy) || !isData(value) || !isData(copy)) {
    return Object.is(value, copy);
  }
  const keys = Object.keys(value);
  return keys.length === Object.keys(copy).length && keys.every((key) => isSame(value[key], copy[key]));
}

let warned = false;

function warnOfChangeInPlace(type: string, name: string): void {
  if (!warned) {
    warned = true;
    stack.log(
      "warning",
      `a transform changed the arguments of ${type} "${name}" and returned nothing. ` +
        "Cairn keeps the change, and Pulumi drops it: return { props, opts }",
    );
  }
}

let root: Resource | undefined;

/** Stands for the stack, which a transform sees as the parent of a resource that has no other. */
function stackResource(): Resource {
  const type = "pulumi:pulumi:Stack";
  const name = `${stack.project}-${stack.stack}`;
  root ??= Object.create(ComponentResource.prototype, {
    urn: { value: outputs.unwrap(`urn:pulumi:${stack.stack}::${stack.project}::${type}::${name}`) },
    __name: { value: name },
    __pulumiType: { value: type },
  }) as Resource;
  return root;
}
