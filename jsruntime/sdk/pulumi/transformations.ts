// Transformations, which run in a resource's constructor on the arguments as the program wrote them.
import { withClassArguments } from "./classArguments";
import type { ResourceOptions, ResourceTransformation, ResourceTransformationArgs } from "./options";
import type { Inputs } from "./output";

export function runTransformations(
  transformations: readonly ResourceTransformation[],
  subject: ResourceTransformationArgs,
): { props: Inputs; opts: ResourceOptions } {
  const { resource, type, name } = subject;
  // The resource is not declared yet, and a transformation may ask for its type, as many an isInstance does.
  Object.defineProperty(resource, "__pulumiType", { value: type, configurable: true, writable: true });
  const completed = withClassArguments(resource, subject.props, subject.opts);
  let { props, opts } = completed;
  for (const transformation of transformations) {
    const result = transformation({ resource, type, name, props, opts });
    if (!result) {
      continue;
    }
    if (result.props === undefined) {
      const problem = result instanceof Promise ? "is async, which only a transform may be" : "returned no props";
      throw new Error(`a transformation of ${type} "${name}" ${problem}: return { props, opts }, or undefined`);
    }
    if (result.opts && result.opts.parent !== opts.parent) {
      throw new Error(`a transformation cannot change the parent of ${type} "${name}"`);
    }
    props = result.props;
    opts = result.opts ?? opts;
  }
  return completed.undo(props, opts);
}
