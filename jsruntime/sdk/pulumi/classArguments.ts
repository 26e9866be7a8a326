// Pulumi's classes complete their arguments before a transformation or a transform sees them. Cairn's leave that to the
// provider, so the same is done here only when something will look.
import * as outputs from "../host/output";
import type { CustomResourceOptions } from "./options";
import type { Inputs } from "./output";
import { generated, type Resource } from "./resource";

/** What a class of a provider package knows of its type. class_facts.go makes it. */
export interface ClassFacts {
  inputs: string[];
  outputs: string[];
  secrets: string[];
  defaults: Inputs;
  /** The type's earlier tokens. */
  aliases: string[];
  version: string;
}

interface Arguments {
  props: Inputs;
  opts: CustomResourceOptions;
}

export interface CompletedArguments extends Arguments {
  /** Takes out what was added and has come back unchanged, so that looking at a resource changes nothing. */
  undo(props: Inputs, opts: CustomResourceOptions): Arguments;
}

/** Gives props a key for each of the class's properties, set or not, and gives opts what the class adds to them. */
export function withClassArguments(resource: Resource, props: Inputs, opts: CustomResourceOptions): CompletedArguments {
  const facts = factsOf(resource);
  if (!facts || !isPlain(props)) {
    return { props, opts, undo: (newProps, newOpts) => ({ props: newProps, opts: newOpts }) };
  }
  const all: Inputs = {};
  for (const key of [...facts.inputs, ...facts.outputs]) {
    all[key] = undefined;
  }
  Object.assign(all, props);
  const added = addedProps(facts, all, opts.id !== undefined);
  const aliases = facts.aliases.map((type) => ({ type }));
  const secrets = facts.secrets.filter((key) => !opts.additionalSecretOutputs?.includes(key));

  const completed = { ...opts, version: opts.version ?? (facts.version || undefined) };
  if (aliases.length > 0) {
    completed.aliases = [opts.aliases ?? [], aliases].flat();
  }
  if (secrets.length > 0) {
    completed.additionalSecretOutputs = [opts.additionalSecretOutputs ?? [], secrets].flat();
  }

  function undo(newProps: Inputs, newOpts: CustomResourceOptions): Arguments {
    const result = { props: isPlain(newProps) ? { ...newProps } : newProps, opts: { ...newOpts } };
    for (const key of Object.keys(added)) {
      if (result.props?.[key] === added[key]) {
        result.props[key] = props[key];
      }
    }
    if (result.opts.version === facts!.version) {
      result.opts.version = opts.version;
    }
    result.opts.aliases = without(result.opts.aliases, aliases);
    result.opts.additionalSecretOutputs = without(result.opts.additionalSecretOutputs, secrets);
    return result;
  }
  return { props: { ...all, ...added }, opts: completed, undo };
}

/** Returns the defaults of the inputs that are not set, and each secret input as a secret Output. */
function addedProps(facts: ClassFacts, props: Inputs, isRead: boolean): Inputs {
  const added: Inputs = {};
  if (isRead) {
    return added;
  }
  for (const key of facts.inputs) {
    if (facts.secrets.includes(key) && props[key]) {
      added[key] = outputs.asUnscrubbedSecret(outputs.unwrap(props[key]));
    } else if ((props[key] ?? undefined) === undefined && facts.defaults[key] !== undefined) {
      added[key] = facts.defaults[key];
    }
  }
  return added;
}

function factsOf(resource: Resource): ClassFacts | undefined {
  return (resource as { [generated]?: () => ClassFacts })[generated]?.();
}

/** Cairn also takes a promise or an Output in place of all the arguments, which has no keys to complete. */
function isPlain(props: any): boolean {
  return typeof props === "object" && !(props instanceof Promise) && typeof props?.apply !== "function";
}

function without<T>(list: T[] | undefined, unwanted: T[]): T[] | undefined {
  return Array.isArray(list) ? list.filter((item) => !unwanted.includes(item)) : list;
}
