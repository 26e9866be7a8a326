import { Output } from "../../pulumi/output";
import { inspect } from "../inspect";

/** Stands for many values in an expected one, as expect.any(String) does. */
export class Pattern {
  constructor(
    readonly label: string,
    readonly asymmetricMatch: (actual: any) => boolean,
  ) {}
}

export function isPlain(value: any): boolean {
  return (
    Object.prototype.toString.call(value) === "[object Object]" &&
    !Output.isInstance(value) &&
    !(value instanceof Pattern)
  );
}

/** Spells a value with sorted keys, and an item on each line unless inline, so that two can be compared by line. */
export function show(value: any, inline = false, above: unknown[] = []): string {
  const list = Array.isArray(value);
  if (!list && !isPlain(value)) {
    return value instanceof Pattern ? value.label : typeof value === "string" ? JSON.stringify(value) : inspect(value);
  }
  if (above.includes(value)) {
    return "[Circular]";
  }
  const part = (item: unknown) => show(item, inline, [...above, value]);
  const name = (key: string) => (/^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key));
  const parts = list
    ? Array.from(value, part)
    : Object.keys(value)
        .sort()
        .map((key) => `${name(key)}: ${part(value[key])}`);
  const body =
    inline || parts.length === 0
      ? parts.join(", ")
      : `\n${parts.map((text) => `${text.replace(/^/gm, "  ")},\n`).join("")}`;
  return list ? `[${body}]` : `{${body}}`;
}
