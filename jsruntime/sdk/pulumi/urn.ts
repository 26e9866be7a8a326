import * as host from "../host/output";
import * as stack from "../host/stack";
import type { Input, Output } from "./output";
import { Resource, type URN } from "./resource";

/** Returns the URN that a resource with this name, type and parent has. */
export function createUrn(
  name: Input<string>,
  type: Input<string>,
  parent?: Resource | Input<URN>,
  project?: string,
  stackName?: string,
): Output<URN> {
  return host.derive(
    host.unwrap([name, type, Resource.isInstance(parent) ? parent.urn : parent]),
    ([ownName, ownType, above]) => {
      const [head, aboveProject, types] = above?.split("::") ?? [];
      if (types === undefined || types === "pulumi:pulumi:Stack") {
        return `urn:pulumi:${stackName ?? stack.stack}::${project ?? stack.project}::${ownType}::${ownName}`;
      }
      return `${head}::${aboveProject}::${types}$${ownType}::${ownName}`;
    },
  );
}
