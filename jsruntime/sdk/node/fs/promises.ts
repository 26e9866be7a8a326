import { constants, inForm } from "../../globals/files";
import { missingMembers } from "../../globals/missing";

export default {
  constants,
  ...inForm(
    "",
    (operation) =>
      async (...args: unknown[]) =>
        operation(...args),
  ),
  ...missingMembers("fs.promises", "chown glob link open opendir truncate utimes watch"),
};
