import { steps } from "./steps.js";

steps.push("later");
