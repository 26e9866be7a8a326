// The WHATWG URL classes.
import * as host from "../host/url";

type Pair = [name: string, value: string];

function escape(text: string): string {
  return encodeURIComponent(text)
    .replace(/[!'()~]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll("%20", "+");
}

/** The URL that each set of parameters belongs to, if any. It is then that URL's query which they read and write. */
const owners = new WeakMap<URLSearchParams, URL>();

export class URLSearchParams {
  #own = "";

  constructor(init: string | Iterable<string[]> | Record<string, unknown> = "") {
    if (typeof init === "string") {
      this.#own = init;
    } else {
      const pairs = Symbol.iterator in init ? [...init] : Object.entries(init);
      this.#pairs = pairs.map(([name, value]) => [String(name), String(value)]);
    }
  }

  get #pairs(): Pair[] {
    const fields = (owners.get(this)?.search ?? this.#own).replace(/^\?/, "").split("&").filter(Boolean);
    return fields.map((field) => {
      const [name, ...value] = field.split("=");
      return [host.unescape(name), host.unescape(value.join("="))];
    });
  }

  set #pairs(pairs: Pair[]) {
    this.#own = pairs.map((pair) => pair.map(escape).join("=")).join("&");
    const owner = owners.get(this);
    if (owner) {
      owner.search = this.#own;
    }
  }

  get size(): number {
    return this.#pairs.length;
  }

  append(name: string, value: unknown): void {
    this.#pairs = [...this.#pairs, [name, String(value)]];
  }

  delete(name: string, value?: unknown): void {
    this.#pairs = this.#pairs.filter(([key, held]) => key !== name || (value !== undefined && held !== String(value)));
  }

  set(name: string, value: unknown): void {
    const at = this.#pairs.findIndex(([key]) => key === name);
    this.#pairs = this.#pairs
      .filter(([key]) => key !== name)
      .toSpliced(at < 0 ? Infinity : at, 0, [name, String(value)]);
  }

  sort(): void {
    this.#pairs = this.#pairs.toSorted(([a], [b]) => Number(a > b) - Number(a < b));
  }

  get(name: string): string | null {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name: string): string[] {
    return this.#pairs.filter(([key]) => key === name).map(([, value]) => value);
  }

  has(name: string, value?: unknown): boolean {
    return this.getAll(name).some((held) => value === undefined || held === String(value));
  }

  keys(): Iterable<string> {
    return this.#pairs.map(([name]) => name).values();
  }

  values(): Iterable<string> {
    return this.#pairs.map(([, value]) => value).values();
  }

  entries(): IterableIterator<Pair> {
    return this.#pairs.values();
  }

  forEach(callback: (value: string, name: string) => void): void {
    this.#pairs.forEach(([name, value]) => callback(value, name));
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return this.#pairs.map((pair) => pair.map(escape).join("=")).join("&");
  }
}

const usualPorts: Record<string, string | undefined> = {
  "http:": "80",
  "https:": "443",
  "ws:": "80",
  "wss:": "443",
  "ftp:": "21",
};

export class URL {
  declare protocol: string;
  declare username: string;
  declare password: string;
  declare hostname: string;
  declare port: string;
  declare pathname: string;
  declare search: string;
  declare hash: string;
  readonly searchParams = new URLSearchParams();
  #parts!: host.Parts;

  static canParse(url: string, base?: string): boolean {
    try {
      return Boolean(new URL(url, base));
    } catch {
      return false;
    }
  }

  // Setting a part prints the URL and parses it again, which escapes and checks that part.
  static {
    const marks: Partial<host.Parts> = { search: "?", hash: "#" };
    for (const part of [
      "protocol",
      "username",
      "password",
      "hostname",
      "port",
      "pathname",
      "search",
      "hash",
    ] as const) {
      const mark = marks[part] ?? "";
      Object.defineProperty(URL.prototype, part, {
        get(this: URL) {
          return this.#parts[part] && mark + this.#parts[part];
        },
        set(this: URL, value: unknown) {
          const text = String(value).slice(String(value).startsWith(mark) ? mark.length : 0);
          const unsafe =
            part === "username" || part === "password" ? /[^\w.~%-]/gu : part === "search" ? /#/g : /[?#]/g;
          this.#parts[part] = part === "protocol" ? text.replace(/:?$/, ":") : text.replace(unsafe, encodeURIComponent);
          this.#read(this.href);
        },
      });
    }
  }

  constructor(url: string | URL, base: string | URL = "") {
    this.#read(String(url), String(base));
    owners.set(this.searchParams, this);
  }

  #read(url: string, base = ""): void {
    const parts = host.parse(url, base);
    const usual = usualPorts[parts.protocol];
    this.#parts = {
      ...parts,
      port: parts.port === usual ? "" : parts.port,
      pathname: parts.pathname || (usual ? "/" : ""),
      search: parts.search.replace(/[^!#-;=?-~]/gu, encodeURIComponent),
    };
  }

  get host(): string {
    return this.hostname + (this.port && `:${this.port}`);
  }

  set host(text: string) {
    const { hostname, port } = host.parse(`${this.protocol}//${text}`, "");
    Object.assign(this, { hostname, port: port || this.port });
  }

  get origin(): string {
    return usualPorts[this.protocol] ? `${this.protocol}//${this.host}` : "null";
  }

  get href(): string {
    const user = this.username + (this.password && `:${this.password}`);
    const authority = this.host || this.protocol === "file:" ? `//${user && `${user}@`}${this.host}` : "";
    const slash = authority && this.pathname && !this.pathname.startsWith("/") ? "/" : "";
    return this.protocol + authority + slash + this.pathname + this.search + this.hash;
  }

  set href(text: string) {
    this.#read(text);
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }
}
