import { constants, exists, inForm } from "../globals/files";
import { missingMembers } from "../globals/missing";
import promises from "./fs/promises";

function withCallback(operation: (...args: unknown[]) => unknown): (...args: any[]) => void {
  return (...args) => {
    const callback = args.pop();
    void (async () => operation(...args))().then((result) => callback(null, result), callback);
  };
}

export default {
  constants,
  promises,
  existsSync: exists,
  ...inForm("Sync", (operation) => operation),
  ...inForm("", withCallback),
  ...missingMembers(
    "fs",
    "chownSync close closeSync createReadStream createWriteStream fstatSync globSync linkSync open opendirSync " +
      "openSync read readSync truncateSync utimesSync watch watchFile write writeSync",
  ),
};
