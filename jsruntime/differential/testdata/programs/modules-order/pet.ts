import * as random from "@pulumi/random";
import { steps } from "./steps";

steps.push("pet");
new random.RandomPet("pet");
