// The globals that belong to no module of Node's.
import { boundaryError } from "./missing";

export function queueMicrotask(callback: () => void): void {
  void Promise.resolve().then(callback);
}

function clone(value: any, copies: Map<unknown, unknown>): any {
  if (typeof value === "function" || typeof value === "symbol") {
    throw new TypeError(`a ${typeof value} cannot be cloned`);
  }
  if (typeof value !== "object" || value === null || copies.has(value)) {
    return copies.get(value) ?? value;
  }
  if (value instanceof Date || value instanceof RegExp || ArrayBuffer.isView(value)) {
    return new (value.constructor as any)(value);
  }
  if (value instanceof ArrayBuffer) {
    return value.slice(0);
  }
  if (value instanceof Error) {
    const kind =
      [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError].find(
        ({ name }) => name === value.name,
      ) ?? Error;
    return Object.defineProperty(new kind(value.message), "stack", { value: value.stack });
  }
  const copy: any =
    value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? [] : {};
  copies.set(value, copy);
  if (value instanceof Map) {
    value.forEach((item, key) => copy.set(clone(key, copies), clone(item, copies)));
  } else if (value instanceof Set) {
    value.forEach((item) => copy.add(clone(item, copies)));
  } else {
    for (const key of Object.keys(value)) {
      copy[key] = clone(value[key], copies);
    }
  }
  return copy;
}

export function structuredClone<T>(value: T): T {
  return clone(value, new Map());
}

const timeOrigin = Date.now();

export const performance = { timeOrigin, now: () => Date.now() - timeOrigin };

export function fetch(): never {
  throw boundaryError(
    "fetch is not available in Cairn: use a provider's function, such as the http provider's, or child_process",
  );
}
