import { Base } from "./base";

export class Db extends Base {
  static make(name: string): Db {
    return new Db(name);
  }
}

export function connect(): void {}
