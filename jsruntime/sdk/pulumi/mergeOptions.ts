import * as outputs from "../host/output";
import * as host from "../host/resource";
import * as stack from "../host/stack";
import {
  type ComponentResourceOptions,
  type CustomResourceOptions,
  providersIn,
  type ResourceOptions,
} from "./options";

declare function require(path: "./firstRelease"): typeof import("./firstRelease");

function isPending(value: any): boolean {
  return value instanceof Promise || typeof value?.apply === "function";
}

export function join(first: any, second: any): unknown {
  if (isPending(first) || isPending(second)) {
    return outputs.derive(outputs.unwrap([first, second]), ([a, b]) => join(a, b));
  }
  return [first ?? [], second ?? []].flat();
}

/** Returns both sets of options as one. Lists are joined, and otherwise the second wins, even with an undefined. */
export function mergeOptions(
  first: CustomResourceOptions | undefined,
  second: CustomResourceOptions | undefined,
): CustomResourceOptions;
export function mergeOptions(
  first: ComponentResourceOptions | undefined,
  second: ComponentResourceOptions | undefined,
): ComponentResourceOptions;
export function mergeOptions(first: any, second: any): ResourceOptions {
  if (host.firstFormat) {
    return require("./firstRelease").mergeOptions(first, second);
  }
  const merged = { ...first };
  for (const [key, value] of Object.entries(second ?? {})) {
    const isList = key === "dependsOn" || Array.isArray(merged[key]) || Array.isArray(value);
    merged[key] = isList ? join(merged[key], value) : value;
  }
  if (first?.providers || second?.providers) {
    merged.providers = {
      ...providersIn({ providers: first?.providers }),
      ...providersIn({ providers: second?.providers }),
    };
  }
  keepProviders(merged, { ...providersIn(first ?? {}), ...providersIn(second ?? {}) });
  if (first?.parent && !merged.parent) {
    // Cairn used to keep the first parent, so a deployed stack may have the resource there.
    merged.aliases = join(merged.aliases, { parent: first.parent });
  }
  return merged;
}

/**
 * Pulumi lets an undefined, or another package's provider, displace the first provider. Cairn never has, and to start
 * now would move the objects of deployed stacks to another account or region.
 */
function keepProviders(merged: ComponentResourceOptions, wanted: ReturnType<typeof providersIn>): void {
  const chosen = providersIn(merged);
  for (const [pkg, provider] of Object.entries(wanted)) {
    if (chosen[pkg] === provider) {
      continue;
    }
    if (!merged.provider || merged.provider.getPackage() === pkg) {
      merged.provider = provider;
    } else {
      merged.providers = { ...providersIn({ providers: merged.providers }), [pkg]: provider };
    }
    stack.log(
      "warning",
      `${stack.caller()}: mergeOptions chooses the ${pkg} provider "${provider.__name}", where Pulumi would not. ` +
        "Give the provider that you mean in the second options",
    );
  }
}
