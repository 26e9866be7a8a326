import * as host from "../host/output";
import * as stack from "../host/stack";
import type { Resource } from "./resource";

declare function require(path: "../host/dynamic"): typeof import("../host/dynamic");

export type Input<T> = T | Promise<T> | OutputInstance<T>;
export type Inputs = Record<string, Input<any>>;

type Primitive = Function | string | number | boolean | bigint | undefined | null;

/** T with every Output and promise inside it replaced by its value. */
export type Unwrap<T> =
  T extends Promise<infer U> ? UnwrapSimple<U> : T extends OutputInstance<infer U> ? UnwrapSimple<U> : UnwrapSimple<T>;
export type UnwrapSimple<T> = T extends Primitive | Resource
  ? T
  : T extends (infer U)[]
    ? UnwrappedArray<U>
    : T extends object
      ? UnwrappedObject<T>
      : never;
export interface UnwrappedArray<T> extends Array<Unwrap<T>> {}
export type UnwrappedObject<T> = { [K in keyof T]: Unwrap<T[K]> };

/** The properties of T, each as an Output. */
export type Lifted<T> = 0 extends 1 & T
  ? { readonly length: Output<number>; readonly [key: string]: any }
  : LiftedKnown<T>;
type LiftedKnown<T> = T extends string
  ? { readonly length: Output<number> }
  : T extends (infer U)[]
    ? { readonly length: Output<number>; readonly [index: number]: Output<U> }
    : T extends object
      ? {
          [K in keyof T as T[K] extends Function ? never : K]-?: T[K] extends OutputInstance<infer U>
            ? Output<U>
            : Output<T[K]>;
        }
      : {};

export interface OutputInstance<T> {
  /** Calls back with the value once it is known, which in a preview may be never. */
  apply<U>(callback: (value: T) => Promise<U>): Output<U>;
  apply<U>(callback: (value: T) => OutputInstance<U>): Output<U>;
  apply<U>(callback: (value: T) => U): Output<U>;
  /** Returns the value inside a dynamic provider, and throws anywhere else. */
  get(): T;
}

/** A value that a deploy will tell, which remembers the resources it comes from and whether it is secret. */
export type Output<T> = OutputInstance<T> & Lifted<T>;

const warned = new Set<string>();

/** Pulumi gives a message in place of the value, so programs that only log it must keep running. */
function notAValue(method: string, instead: string): string {
  stack.notice?.("output-to-string", `an Output is turned into text, which is not its value; use ${instead}, or apply`);
  const at = stack.caller();
  if (!warned.has(at)) {
    warned.add(at);
    stack.log(
      "warning",
      `${at && `${at}: `}an Output was turned into text, which is not its value. Use ${instead}, or apply`,
    );
  }
  return `Calling [${method}] on an [Output<T>] is not supported. Use ${instead}, or apply.`;
}

class OutputPrototype {
  static create = output;

  static isInstance<T>(value: unknown): value is Output<T> {
    return value instanceof OutputPrototype;
  }

  apply(callback: (value: unknown) => unknown): unknown {
    return host.apply(this, callback);
  }

  get(): unknown {
    if (!require("../host/dynamic").inProvider()) {
      throw new Error("an Output has no value while the program runs: use apply");
    }
    const state = host.peek(this);
    if (!state?.known) {
      throw new Error("this Output has no value yet: give it to the dynamic resource as an input, so that it waits");
    }
    return state.value;
  }

  promise(): Promise<unknown> {
    return settled(this).then((state) => state.value);
  }

  get isKnown(): Promise<boolean> {
    return settled(this).then((state) => state.known);
  }

  get isSecret(): Promise<boolean> {
    return settled(this).then((state) => state.secret);
  }

  toString(): string {
    return notAValue("toString", "pulumi.interpolate");
  }

  toJSON(): string {
    return notAValue("toJSON", "pulumi.jsonStringify");
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return "Output<T>";
  }
}

export const Output: Pick<typeof OutputPrototype, "create" | "isInstance"> & Function = OutputPrototype;

function settled(value: object): Promise<host.State> {
  return new Promise((resolve) => host.observe(value, resolve));
}

export function output<T>(value: Input<T>): Output<Unwrap<T>>;
export function output<T>(value: Input<T> | undefined): Output<Unwrap<T | undefined>>;
export function output(value: unknown): unknown {
  return host.unwrap(value);
}

export function all<T extends readonly unknown[] | []>(values: T): Output<{ -readonly [K in keyof T]: Unwrap<T[K]> }>;
export function all<T extends object>(values: T): Output<UnwrappedObject<T>>;
export function all(values: unknown): unknown {
  return host.unwrap(values);
}

export function secret<T>(value: Input<T>): Output<Unwrap<T>>;
export function secret<T>(value: Input<T> | undefined): Output<Unwrap<T | undefined>>;
export function secret(value: unknown): unknown {
  return host.withSecrecy(host.unwrap(value), true);
}

export function unsecret<T>(value: Output<T>): Output<T> {
  return host.withSecrecy(host.unwrap(value), false);
}

export function isSecret<T>(value: Output<T>): Promise<boolean> {
  return settled(host.unwrap(value)).then((state) => state.secret);
}

export function concat(...parts: Input<any>[]): Output<string> {
  return host.derive(host.unwrap(parts), (values: unknown[]) => values.join(""));
}

export function interpolate(literals: TemplateStringsArray, ...parts: Input<any>[]): Output<string> {
  return host.derive(host.unwrap(parts), (values: unknown[]) => {
    let text = literals[0];
    for (let i = 0; i < values.length; i++) {
      text += `${values[i]}${literals[i + 1]}`;
    }
    return text;
  });
}

type Reviver = (this: any, key: string, value: any) => any;

export function jsonStringify(
  value: Input<any>,
  replacer?: Reviver | (number | string)[] | null,
  space?: Input<string | number>,
): Output<string> {
  return host.derive(host.unwrap([value, space]), ([data, indent]) =>
    JSON.stringify(data, replacer as Reviver, indent),
  );
}

export function jsonParse(text: Input<string>, reviver?: Reviver): Output<any> {
  return host.derive(host.unwrap(text), (value: string) => JSON.parse(value, reviver));
}

/** Returns an Output, and the function that later says where its value comes from. */
export function deferredOutput<T>(): [Output<T>, (source: Output<T>) => void] {
  return host.deferred();
}
