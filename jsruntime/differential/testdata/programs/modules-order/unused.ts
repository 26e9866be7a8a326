import { steps } from "./steps";

export const unused = steps.push("an import that is not used");
