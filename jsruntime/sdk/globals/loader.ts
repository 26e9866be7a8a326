// Runs the modules of a bundle as Node runs CommonJS. Bundles in history call this.
import { importWithInterop, jsonFiles } from "./interop";

declare function require(path: "../node/path"): typeof import("../node/path").default;

interface Module {
  exports: any;
  loaded: boolean;
  require?: Require;
}

interface Require {
  (path: string): unknown;
  resolve: unknown;
}

type Body = (exports: unknown, require: Require, module: Module) => void;

/**
 * Runs the entry module and returns its namespace. Links says, for each module, where its import paths lead.
 * Whatever is not in the bundle is asked of `outside`.
 */
export function load(
  outside: Require,
  entry: string,
  bodies: Record<string, Body>,
  links: Record<string, Record<string, string>>,
): object {
  const modules = new Map<string, Module>();

  function find(importer: string, path: string): string | undefined {
    if (Object.hasOwn(links[importer] ?? {}, path)) {
      return links[importer][path];
    }
    if (!path.startsWith(".")) {
      return undefined;
    }
    // A path that was computed, as in require(`./stacks/${name}`). The bundle has each file that it could name.
    const file = require("../node/path").join(importer, "..", path).replaceAll("\\", "/");
    const candidates = ["", ".ts", ".js", ".json", "/index.ts", "/index.js"].map((ending) => file + ending);
    return [...candidates, file.replace(/\.js$/, ".ts")].find((name) => Object.hasOwn(bodies, name));
  }

  function run(name: string): unknown {
    const known = modules.get(name);
    if (known) {
      return known.exports;
    }
    const requireHere = (path: string) => {
      const found = find(name, path);
      return found === undefined ? outside(path) : run(found);
    };
    const module = { exports: {}, loaded: false, require: Object.assign(requireHere, { resolve: outside.resolve }) };
    modules.set(name, module);
    try {
      bodies[name].call(module.exports, module.exports, module.require, module);
      module.loaded = true;
    } finally {
      if (!module.loaded) {
        modules.delete(name); // so that the next require throws too, and does not get half a module
      }
    }
    if (name.endsWith(".json")) {
      jsonFiles.add(Object(module.exports));
    }
    return module.exports;
  }

  return importWithInterop(run(entry));
}
