import { steps } from "./steps";

export const count = steps.push("last");
