import { Base } from "./base";

export class Db extends Base {}

export function connect(): void {}

export function replica(): Base {
  class Db extends Base {}
  return new Db("replica");
}

export const inner = (): string => {
  const connect = () => {};
  return connect.name;
};
