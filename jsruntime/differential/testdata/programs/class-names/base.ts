import * as pulumi from "@pulumi/pulumi";
import * as random from "@pulumi/random";

export class Base extends pulumi.ComponentResource {
  constructor(name: string) {
    super(`acme:index:${new.target.name}`, name);
    new random.RandomPet(`${name}-pet`, {}, { parent: this });
  }
}
