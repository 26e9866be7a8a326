// Turns values into text for console, util and assert, close to how Node does.

export interface InspectOptions {
  /** How many levels to show. Null is all of them. */
  depth?: number | null;
}

const custom = Symbol.for("nodejs.util.inspect.custom");
const lineWidth = 72;
const maxItems = 100;

function quote(text: string): string {
  const escaped = JSON.stringify(text);
  return text.includes("'") ? escaped : `'${escaped.slice(1, -1).replaceAll('\\"', '"')}'`;
}

function showLeaf(value: any): string | undefined {
  switch (typeof value) {
    case "string":
      return quote(value);
    case "bigint":
      return `${value}n`;
    case "function":
      return value.name ? `[Function: ${value.name}]` : "[Function (anonymous)]";
    case "object":
      break;
    default:
      return Object.is(value, -0) ? "-0" : String(value);
  }
  if (value === null || value instanceof RegExp || value instanceof Error) {
    return String(value);
  }
  if (value instanceof Date) {
    return value.toJSON() ?? "Invalid Date";
  }
  return typeof value[custom] === "function" ? String(value[custom]()) : undefined;
}

function show(value: any, depth: number, above: unknown[]): string {
  const leaf = showLeaf(value);
  if (leaf !== undefined) {
    return leaf;
  }
  if (above.includes(value)) {
    return "[Circular]";
  }
  const name: string = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  if (depth < 0) {
    return `[${name}]`;
  }

  const inner = (item: unknown) => show(item, depth - 1, [...above, value]);
  let label = name === "Object" || name === "Array" ? "" : `${name} `;
  let items: string[];
  if (value instanceof Map || value instanceof Set) {
    label = `${name}(${value.size}) `;
    items =
      value instanceof Map ? [...value].map(([key, item]) => `${inner(key)} => ${inner(item)}`) : [...value].map(inner);
  } else if (Array.isArray(value)) {
    items = Array.from(value.slice(0, maxItems), inner);
    if (value.length > maxItems) {
      items.push(`... ${value.length - maxItems} more items`);
    }
  } else {
    items = Object.keys(value).map(
      (key) => `${/^[A-Za-z_$][\w$]*$/.test(key) ? key : quote(key)}: ${inner(value[key])}`,
    );
  }

  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const line = items.join(", ");
  if (line.length <= lineWidth && !line.includes("\n")) {
    return label + (line ? `${open} ${line} ${close}` : open + close);
  }
  return `${label}${open}\n  ${items.join(",\n").replaceAll("\n", "\n  ")}\n${close}`;
}

export function inspect(value: unknown, options?: InspectOptions | boolean, depth?: number | null): string {
  const limit = typeof options === "object" ? options?.depth : depth;
  return show(value, limit === null ? Infinity : (limit ?? 2), []);
}
inspect.custom = custom;

function plain(value: unknown): string {
  return typeof value === "string" ? value : inspect(value);
}

const verbs: Record<string, (value: any) => string> = {
  s: plain,
  d: (value) => plain(typeof value === "bigint" ? value : Number(value)),
  i: (value) => plain(typeof value === "bigint" ? value : Number.parseInt(value, 10)),
  f: (value) => plain(Number.parseFloat(value)),
  j: (value) => JSON.stringify(value),
  o: (value) => inspect(value, { depth: 4 }),
  O: (value) => inspect(value),
  c: () => "",
};

export function format(...args: unknown[]): string {
  const [first, ...rest] = args;
  if (typeof first !== "string" || rest.length === 0) {
    return args.map(plain).join(" ");
  }
  const head = first.replace(/%([sdifjoOc%])/g, (whole, verb) => {
    if (verb === "%") {
      return "%";
    }
    return rest.length > 0 ? verbs[verb](rest.shift()) : whole;
  });
  return [head, ...rest].map(plain).join(" ");
}
