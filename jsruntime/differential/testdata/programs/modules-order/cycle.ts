import { late } from "./index";

export const early = typeof late;
