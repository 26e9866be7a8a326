import * as host from "../host/policy";
import { Output, secret } from "../pulumi/output";
import { isOfType, tokenOf } from "./typed";
import type {
  PolicyArgs,
  PolicyPackArgs,
  PolicyPackConfig,
  ResourceClass,
  ResourceValidationPolicy,
  StackValidationPolicy,
} from "./types";

type AnyPolicy = ResourceValidationPolicy & Partial<StackValidationPolicy>;

/** Marks a value that a remediation returns as secret. */
export class Secret {
  constructor(public value: any) {}
}

export class PolicyPack {
  readonly name: string;

  constructor(name: string, args: PolicyPackArgs, initialConfig?: PolicyPackConfig) {
    if (typeof name !== "string" || !/^[\w.-]{1,100}$/.test(name)) {
      throw new Error(`${JSON.stringify(name)} is not a pack's name: use up to 100 letters, digits, '_', '-' and '.'`);
    }
    if (!Array.isArray(args?.policies)) {
      throw new TypeError(`the pack ${name} needs a list of policies`);
    }
    this.name = name;
    const policies: AnyPolicy[] = args.policies;
    const described = policies.map((policy) => describe(policy, args.enforcementLevel ?? "advisory"));
    host.serve(JSON.stringify({ name, config: initialConfig, policies: described }), (index, kind, call, reply) =>
      evaluate(policies[index], kind, call, reply),
    );
  }
}

function checksOf(policy: AnyPolicy, kind: host.Kind): Function[] {
  return [
    { fix: policy.remediateResource, resource: policy.validateResource, stack: policy.validateStack }[kind] ?? [],
  ].flat();
}

function describe(policy: AnyPolicy, usualLevel: string): object {
  if (typeof policy.name !== "string" || policy.name === "" || policy.name === "all") {
    throw new Error('each policy needs a name, other than "all"');
  }
  const [fix, resource, stack] = (["fix", "resource", "stack"] as const).map((kind) => checksOf(policy, kind));
  const all = [...fix, ...resource, ...stack];
  // A misspelt validateResource would otherwise be a policy that passes everything.
  if (all.some((check) => typeof check !== "function") || (all.length === 0 && !policy.validateResource)) {
    throw new Error(
      `the policy ${policy.name} needs a function as its validateResource, remediateResource or validateStack`,
    );
  }
  const types = new Set([...fix, ...resource].map(tokenOf));
  return {
    name: policy.name,
    description: policy.description,
    level: policy.enforcementLevel ?? usualLevel,
    schema: policy.configSchema && {
      type: "object",
      properties: policy.configSchema.properties,
      required: policy.configSchema.required,
    },
    type: types.size === 1 ? [...types][0] : undefined,
    fix: fix.length > 0,
    resource: resource.length > 0,
    stack: stack.length > 0,
  };
}

class NotApplicable extends Error {}

/** The config's `pulumi:tags`, which is a map, or that map as JSON text. */
function stackTags(call: host.Call): Map<string, string> {
  let tags = call.stackConfig("pulumi:tags");
  try {
    tags = typeof tags === "string" ? JSON.parse(tags) : tags;
  } catch {
    // Cairn has warned that the stack has no tags.
  }
  const isMap = typeof tags === "object" && tags !== null && !Array.isArray(tags);
  return new Map(Object.entries(isMap ? tags : {}).map(([name, value]) => [name, String(value)]));
}

async function evaluate(policy: AnyPolicy, kind: host.Kind, call: host.Call, reply: host.Reply): Promise<void> {
  const shared: PolicyArgs = {
    getConfig: (key?: string) =>
      key === undefined ? call.config : Object.hasOwn(call.config, key) ? call.config[key] : call.stackConfig(key),
    stackTags: stackTags(call),
    notApplicable(reason) {
      throw new NotApplicable(reason);
    },
  };
  const args = call.resource
    ? Object.assign(typed(call.resource), shared)
    : { ...shared, resources: linked(call.resources), cost: call.cost };
  const report = (finding: any, urn?: string) => {
    const { message, enforcementLevel, ...details } =
      typeof finding === "object" && finding ? finding : { message: finding, urn };
    const description = details.description ?? policy.description;
    const text =
      message && description && message !== description
        ? `${message} (${description.replace(/\.$/, "")})`
        : String(message || description || "");
    reply.report(text, details.urn ?? "", enforcementLevel ?? "");
  };
  let result: unknown;
  for (const check of checksOf(policy, kind)) {
    try {
      result = await check.call(policy, args, report);
    } catch (error) {
      if (!(error instanceof NotApplicable)) {
        throw error;
      }
    }
  }
  reply.reading();
  reply.end(kind === "fix" && result ? withSecrets(result) : undefined);
}

function typed(subject: host.Subject): host.Subject {
  const isType = (type: ResourceClass) => isOfType(subject.type, type);
  return Object.assign(subject, {
    isType,
    asType: (type: ResourceClass) => (isType(type) ? subject.props : undefined),
  });
}

/** Turns the URNs in each resource's edges into resources. */
function linked(subjects: host.Subject[]): host.Subject[] {
  const byUrn = new Map(subjects.map((subject) => [subject.urn, subject]));
  const find = (urns: string[]) => urns.flatMap((urn) => byUrn.get(urn) ?? []);
  return subjects.map((subject) => {
    const { parent, all, byProperty } = subject.edges;
    return Object.assign(typed(subject), {
      parent: byUrn.get(parent),
      dependencies: find(all),
      propertyDependencies: Object.fromEntries(Object.entries(byProperty).map(([name, urns]) => [name, find(urns)])),
    });
  });
}

function withSecrets(value: any): unknown {
  if (value instanceof Secret) {
    return secret(withSecrets(value.value));
  }
  if (Array.isArray(value)) {
    return value.map(withSecrets);
  }
  const plain =
    Object(value) === value && !Output.isInstance(value) && Object.getPrototypeOf(value) === Object.prototype;
  return plain ? Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withSecrets(field)])) : value;
}
