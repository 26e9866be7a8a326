import * as outputs from "../host/output";
import * as host from "../host/resource";
import * as stack from "../host/stack";
import { needsClosures, unavailable } from "./unavailable";
import type { InvokeOptions, InvokeOutputOptions, ResourceTransform, ResourceTransformation } from "./options";
import type { Input, Inputs, Output } from "./output";
import { addStackTransformation, type Resource } from "./resource";

declare function require(path: "./firstRelease"): typeof import("./firstRelease");
declare function require(path: "./transforms"): typeof import("./transforms");

export { setAllConfig, setConfig, setMocks } from "./mocks";
export type { MockCallArgs, MockCallResult, MockResourceArgs, MockResourceResult, Mocks } from "./mocks";

export function isDryRun(): boolean {
  return stack.preview;
}

export function getOrganization(): string {
  return stack.organization;
}

export function getProject(): string {
  return stack.project;
}

export function getStack(): string {
  return stack.stack;
}

export function getRootDirectory(): string {
  return stack.root;
}

export function requirePulumiVersion(range: string): Promise<void> {
  stack.sdkSatisfies(range);
  return Promise.resolve();
}

export function getConfig(key: string): string | undefined {
  return stack.config(key)?.text;
}

export function allConfig(): Record<string, string | undefined> {
  return Object.fromEntries(stack.configKeys().map((key) => [key, getConfig(key)]));
}

export function isConfigSecret(key: string): boolean {
  return stack.config(key, true)?.secret ?? false;
}

/** Applies to every resource that is declared from now on, unless its parent was declared before. */
export function registerStackTransformation(transformation: ResourceTransformation): void {
  if (host.firstFormat) {
    require("./firstRelease").root.transformations.push(transformation);
  } else {
    addStackTransformation(transformation);
  }
}

/** Applies to every resource that has yet to be registered, which includes those declared just above the call. */
export function registerResourceTransform(transform: ResourceTransform): void {
  if (host.firstFormat) {
    require("./firstRelease").root.transforms.push(transform);
  } else {
    require("./transforms").addStackTransform(transform);
  }
}

export const registerStackTransform = registerResourceTransform;

/** Calls a provider's function by its token. */
export function invoke(token: string, args: Inputs | undefined, opts?: InvokeOptions): Promise<any> {
  return host.callPromise(token, args, opts);
}

export function invokeOutput<T = any>(
  token: string,
  args: Input<Inputs> | undefined,
  opts?: InvokeOutputOptions,
): Output<T> {
  return host.call(token, args, opts);
}

/** Calls a provider's function that returns one value. */
export function invokeSingle(token: string, args: Inputs | undefined, opts?: InvokeOptions): Promise<any> {
  return invoke(token, args, opts).then(onlyValue);
}

export function invokeSingleOutput<T = any>(
  token: string,
  args: Input<Inputs> | undefined,
  opts?: InvokeOutputOptions,
): Output<T> {
  return outputs.derive(invokeOutput(token, args, opts), onlyValue);
}

function onlyValue(result: object | undefined): unknown {
  return Object.values(result ?? {})[0];
}

export const rootPulumiStackTypeName = "pulumi:pulumi:Stack";

export const serializeFunction = needsClosures("pulumi.runtime.serializeFunction");
export const computeCodePaths = needsClosures("pulumi.runtime.computeCodePaths");

export const registerInvokeTransform = unavailable(
  "pulumi.runtime.registerInvokeTransform",
  "change the calls themselves",
);

// Provider SDKs call these as they load. Cairn never rebuilds a resource from a reference, so it has no use for them.
export function registerResourceModule(): void {}
export function registerResourcePackage(): void {}

/** As an alias's parent, says that the resource used to have none. */
export const rootStackResource: Resource = undefined as never;
