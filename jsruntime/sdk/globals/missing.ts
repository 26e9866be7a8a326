// Stand-ins for the parts of Node that Cairn lacks. Each can be imported, and throws an error that names it when used.
import { reach } from "../host/boundary";

/** Returns the error to throw for something that Cairn lacks. The run fails even if a program catches it. */
export function boundaryError(message: string): Error {
  const error = new Error(message);
  reach(error);
  return error;
}

function missing(name: string): (...args: unknown[]) => never {
  // A function expression, so that it can be extended and called with new.
  return function () {
    throw boundaryError(`${name} is not available in Cairn`);
  };
}

/** Returns a stand-in for each of a module's functions that a space-separated list names. */
export function missingMembers(module: string, members: string): Record<string, () => never> {
  return Object.fromEntries(members.split(" ").map((member) => [member, missing(`Node's ${module}.${member}`)]));
}

export function missingModule(module: string): object {
  const members = new Proxy(
    {},
    {
      get: (target, key) =>
        typeof key === "symbol" || key in target || key === "then" || key === "__esModule"
          ? Reflect.get(target, key)
          : missing(`Node's ${module}.${key}`),
    },
  );
  return Object.setPrototypeOf(missing(`Node's ${module}`), members);
}
