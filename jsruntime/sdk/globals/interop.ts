// What a bundle calls in place of esbuild's helpers, so that its modules behave as the output of tsc does.
// Bundles in history call these by name.

declare function require(path: "../pulumi/resource"): typeof import("../pulumi/resource");
declare function require(path: "../pulumi/output"): typeof import("../pulumi/output");

/** The exports of files that were written with `export`. */
const converted = new WeakSet<object>();

/** The content of JSON files, where a key called "default" is only data. */
export const jsonFiles = new WeakSet<object>();

/** Returns the function that makes a file's bindings its exports. */
export function exportsOf(module: { exports: object }): (bindings: Record<string, unknown>) => object {
  return (bindings) => {
    const exports = Object.defineProperty(module.exports, "__esModule", { value: true });
    converted.add(exports);
    for (const key of Object.keys(bindings)) {
      Object.defineProperty(exports, key, {
        enumerable: true,
        configurable: true,
        get() {
          try {
            return bindings[key];
          } catch {
            return undefined; // in a cycle of imports, its declaration has yet to run
          }
        },
        set(value) {
          Object.defineProperty(exports, key, { value, writable: true });
        },
      });
    }
    return exports;
  };
}

const linked = new WeakMap<object, object>();

/** Returns the exports of a package's ES module, which has no module object of its own. */
export function exportsOfLinked(bindings: Record<string, unknown>): object {
  const exports = linked.get(bindings) ?? exportsOf({ exports: {} })(bindings);
  linked.set(bindings, exports);
  return exports;
}

/** Returns a view of a CommonJS module that has the whole module as its default export. */
function withDefault(exports: any): object {
  // The prototype is kept, since a stand-in for a missing module answers through it.
  const view = exports === null || exports === undefined ? {} : Object.create(Object.getPrototypeOf(exports));
  Object.defineProperty(view, "default", { value: exports, enumerable: true });
  if (Object(exports) === exports) {
    for (const key of Object.getOwnPropertyNames(exports)) {
      if (key !== "default") {
        const enumerable = Object.prototype.propertyIsEnumerable.call(exports, key);
        Object.defineProperty(view, key, { get: () => exports[key], enumerable });
      }
    }
  }
  return view;
}

/** An import under esModuleInterop. */
export function importWithInterop(exports: any): object {
  return exports?.__esModule ? exports : withDefault(exports);
}

/** An import without esModuleInterop. Where tsc would refuse a default import, this gives the whole module. */
export function importWithoutInterop(exports: any): object {
  const hasDefault = Object.hasOwn(Object(exports), "default") && !jsonFiles.has(exports);
  return hasDefault ? exports : importWithInterop(exports);
}

/** An import by an ES module, to which Node gives all of a CommonJS module as the default export. */
export function importAsNode(exports: any): object {
  return converted.has(exports) ? exports : withDefault(exports);
}

/** Defines a class field. One with no value, as in `readonly url!: Output<string>`, keeps what the base class set. */
export function defineField(object: object, key: PropertyKey, ...given: unknown[]): void {
  if (given.length === 0 && key in object) {
    return;
  }
  Object.defineProperty(object, key, { value: given[0], enumerable: true, configurable: true, writable: true });
}

/** Defines a class field as Node does, where one with no value is undefined. Only a resource's Output is kept. */
export function defineErasingField(object: object, key: PropertyKey, ...given: unknown[]): void {
  const { Resource } = require("../pulumi/resource");
  const { Output } = require("../pulumi/output");
  if (given.length > 0 || !Resource.isInstance(object) || !Output.isInstance(Reflect.get(object, key))) {
    defineField(object, key, given[0]);
  }
}

let textsAreMended = false;

/** Returns the function that gives a class or a function the name that its source has. */
export function keepNames(): (callable: Function, name: string) => Function {
  if (!textsAreMended) {
    textsAreMended = true;
    // A program may deploy a function's text, as a handler, to a place that has no such helper.
    const textOf = Function.prototype.toString;
    // oxlint-disable-next-line no-extend-native
    Function.prototype.toString = function toString() {
      return textOf.call(this).replace(/\b__name\d*\(/g, "((f) => f)(");
    };
  }
  return (callable, value) =>
    callable.name === value ? callable : Object.defineProperty(callable, "name", { value, configurable: true });
}
