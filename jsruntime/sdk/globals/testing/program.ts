import * as outputs from "../../host/output";
import * as host from "../../host/testing";
import { tokenOf } from "../../policy/typed";
import { type Input, output, type Unwrap } from "../../pulumi/output";
import type { MockCallArgs, MockResourceArgs } from "../../pulumi/runtime";

export interface RunOptions {
  /** By key, with or without a namespace. */
  config?: Record<string, unknown>;
  secrets?: Record<string, unknown>;
  stack?: string;
  preview?: boolean;
  /** What these return is laid over the stand-in values. The default is those of setMocks. */
  mocks?: { newResource?(args: MockResourceArgs): unknown; call?(args: MockCallArgs): unknown };
}

/** A resource class, or its token. */
type Kind = Function | string;

export interface Deployment extends host.Run {
  ofType(type: Kind): host.Declared[];
  /** Returns the only resource of a type, or the only one with the name, and throws if there is not exactly one. */
  get(type: Kind, name?: string): host.Declared;
}

/** Runs the project's program afresh, with no provider, and returns what it declared. */
export function runProgram({ mocks, ...settings }: RunOptions = {}): Promise<Deployment> {
  for (const key of Object.keys(settings)) {
    if (!["config", "secrets", "stack", "preview"].includes(key)) {
      throw new TypeError(`runProgram has no option "${key}": it takes config, secrets, stack, preview and mocks`);
    }
  }
  return host.runProgram(JSON.stringify(settings), mocks).then((run) => {
    const token = (type: Kind) => (typeof type === "string" ? type : tokenOf(type));
    const ofType = (type: Kind) => run.resources.filter((resource) => resource.type === token(type));
    const get = (type: Kind, name?: string) => {
      const found = ofType(type).filter((resource) => name === undefined || resource.name === name);
      if (found.length !== 1) {
        const all = ofType(type).map((resource) => resource.name);
        const named = name ? ` named "${name}"` : "";
        throw new Error(`expected one ${token(type)}${named}; the program declares ${all.join(", ") || "none"}`);
      }
      return found[0];
    };
    return { ...run, outputs: run.outputs ?? {}, ofType, get };
  });
}

/** Returns the value of an Output, or of anything that holds some. An unknown is undefined. */
export function valueOf<T>(value: Input<T>): Promise<Unwrap<T>> {
  return new Promise((resolve) =>
    outputs.observe(output(value) as object, (state) => resolve(state.value as Unwrap<T>)),
  );
}

export function askMocks(
  mocks: any,
  method: string,
  args: object,
  answered: (result: unknown) => void,
  threw: (error: unknown) => void,
): void {
  new Promise((resolve) => resolve(mocks?.[method]?.(args))).then(answered, threw);
}
