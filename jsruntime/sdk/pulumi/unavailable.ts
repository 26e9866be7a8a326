// The parts of Pulumi's SDK that Cairn lacks, each of which throws its name when it is used.
import { boundaryError } from "../globals/missing";

/** Returns a stand-in for a function, a class or a namespace. */
export function unavailable(name: string, why: string): never {
  function refuse(): never {
    throw boundaryError(`${name} is not available in Cairn: ${why}`);
  }
  const probes = ["prototype", "name", "then", "__esModule"];
  return new Proxy(refuse, {
    get: (target, key) => (typeof key === "symbol" || probes.includes(key) ? Reflect.get(target, key) : refuse()),
  }) as never;
}

/** Returns the stand-in for something that turns a JavaScript function into a deployable one. */
export function needsClosures(name: string): never {
  return unavailable(
    name,
    "it does not serialise closures. " +
      "Put the code in a file, give that to a function resource as an archive, and declare its trigger directly",
  );
}

export const automation = unavailable("pulumi.automation", "its automation API is the Go package engine/auto");
export const provider = unavailable("pulumi.provider", "import a component's source, or use pulumi.dynamic");
export const ResourceHook = unavailable("pulumi.ResourceHook", "use @pulumi/command, with dependsOn");
export const ErrorHook = unavailable("pulumi.ErrorHook", "use customTimeouts, or retry the step in the console");
