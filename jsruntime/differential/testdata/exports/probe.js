// Runs in Cairn. Reads each dotted path from a package, and logs those that are not there.
import { log } from "@pulumi/pulumi";

/** These are undefined in Pulumi too: the stack's resource, and a setting that has no value. */
function mayBeUndefined(steps) {
  return steps[0] === "rootStackResource" || (steps[0] === "config" && steps.length > 1);
}

function read(root, steps) {
  let value = root;
  for (const [i, step] of steps.entries()) {
    try {
      value = value[step];
    } catch (error) {
      // The stand-in for a namespace gives its own name, whichever member is read.
      const names = steps.slice(Math.max(0, i - 1), i + 1).map((name) => name.replace(/Output$/, ""));
      if (error instanceof TypeError || !names.some((name) => error.message.includes(name))) {
        return `silent ${steps.join(".")}: ${error}`;
      }
      return `refused ${steps.slice(0, i + 1).join(".")}`;
    }
  }
  return value === undefined && !mayBeUndefined(steps) ? `silent ${steps.join(".")}` : undefined;
}

export function probe(root, paths) {
  for (const path of paths) {
    const finding = read(root, path.split("."));
    if (finding) {
      log.info(finding);
    }
  }
  log.info(`probed ${paths.length}`);
}
