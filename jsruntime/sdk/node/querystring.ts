import * as host from "../host/url";

export function parse(text = "", separator?: string | null, equals?: string | null): Record<string, string | string[]> {
  const fields: Record<string, string | string[]> = Object.create(null);
  for (const field of text.split(separator || "&").filter(Boolean)) {
    const [name, ...rest] = field.split(equals || "=");
    const [key, value] = [name, rest.join(equals || "=")].map((part) => host.unescape(part));
    fields[key] = key in fields ? [fields[key], value].flat() : value;
  }
  return fields;
}

export function stringify(fields: Record<string, unknown> = {}, separator = "&", equals = "="): string {
  const pair = (key: string, value: unknown) =>
    encodeURIComponent(key) + equals + encodeURIComponent(String(value ?? ""));
  return Object.entries(fields)
    .flatMap(([key, values]) => [values].flat().map((value) => pair(key, value)))
    .join(separator);
}

export const escape = encodeURIComponent;
export const unescape = decodeURIComponent;
export { parse as decode, stringify as encode };
