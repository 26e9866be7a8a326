import { hoisted, late } from "./index";

export const early = [typeof late, typeof hoisted];
