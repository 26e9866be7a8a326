import { boundaryError } from "../globals/missing";

declare const require: (path: string) => unknown;

/** ES modules use this to reach CommonJS. The result loads only the runtime's modules, as the rest is bundled. */
export function createRequire(): (path: string) => unknown {
  return (path) => {
    if (path.startsWith(".")) {
      throw boundaryError(`cannot load "${path}" through createRequire, which the bundler does not follow: use import`);
    }
    return require(path);
  };
}
