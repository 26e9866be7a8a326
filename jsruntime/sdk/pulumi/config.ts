import * as stack from "../host/stack";
import { type Output, secret } from "./output";

export interface StringConfigOptions<K extends string = string> {
  allowedValues?: K[];
  minLength?: number;
  maxLength?: number;
  pattern?: RegExp | string;
}

export interface NumberConfigOptions {
  min?: number;
  max?: number;
}

/** Turns a key's text into a value, or calls refuse with what the text should have been. */
type Parser<T> = (text: string, refuse: (wanted: string) => never) => T;

function asString<K extends string>(opts: StringConfigOptions<K> = {}): Parser<K> {
  return (text, refuse) => {
    if (opts.allowedValues && !opts.allowedValues.includes(text as K)) {
      refuse(`one of ${opts.allowedValues.map((value) => JSON.stringify(value)).join(", ")}`);
    }
    if (text.length < (opts.minLength ?? 0)) {
      refuse(`at least ${opts.minLength} characters long`);
    }
    if (text.length > (opts.maxLength ?? Infinity)) {
      refuse(`at most ${opts.maxLength} characters long`);
    }
    if (opts.pattern && !new RegExp(opts.pattern).test(text)) {
      refuse(`a match for ${opts.pattern}`);
    }
    return text as K;
  };
}

const asBoolean: Parser<boolean> = (text, refuse) => {
  const word = text.trim().toLowerCase();
  return word === "true" || (word !== "false" && refuse("true or false"));
};

function asNumber(opts: NumberConfigOptions = {}): Parser<number> {
  return (text, refuse) => {
    // Pulumi reads a leading number and drops the rest, so a program that runs there may rely on "30s" being 30.
    const value = Number.parseFloat(text);
    if (Number.isNaN(value)) {
      refuse("a number");
    }
    if (value < (opts.min ?? -Infinity)) {
      refuse(`at least ${opts.min}`);
    }
    if (value > (opts.max ?? Infinity)) {
      refuse(`at most ${opts.max}`);
    }
    return value;
  };
}

const asObject: Parser<any> = (text, refuse) => {
  try {
    return JSON.parse(text);
  } catch {
    return refuse("JSON, a list or a map");
  }
};

const warned = new Set<string>();

/** Throws, except under lint, which notes the fault and runs on to find the next. */
function fault(rule: string, message: string): void {
  if (!stack.notice) {
    throw new Error(message);
  }
  stack.notice(rule, message);
}

/** Reads one key. `getter` is the method's name, such as "get", if it returns a plain value and not a secret Output. */
function read<T>(key: string, parse: Parser<T>, required: boolean, getter?: string): any {
  let found = stack.config(key, !getter);
  if (!found) {
    if (!required) {
      return undefined;
    }
    const typed = key.startsWith(`${stack.project}:`) ? key.slice(stack.project.length + 1) : key;
    const command = `cairn config set ${getter ? "" : "--secret "}${typed} <value>`;
    fault("missing-config", `missing required configuration "${key}": set it with \`${command}\``);
    found = { text: "1", secret: true };
  }
  const { text, secret: hidden } = found;
  const value = parse(text, (wanted) => {
    const shown = hidden || !getter ? "its value" : JSON.stringify(text);
    const message = `configuration "${key}" must be ${wanted}, and ${shown} is not`;
    // Under lint a secret is a placeholder, so its type cannot be checked.
    return (stack.notice && hidden ? undefined : fault("invalid-config", message)) as never;
  });
  if (!getter) {
    return secret(value);
  }
  if (found.secret && !warned.has(key)) {
    warned.add(key);
    const better = getter.replace(/^get|^require/, "$&Secret");
    stack.log(
      "warning",
      `${stack.caller()}: configuration "${key}" is a secret, read with ${getter}. ` +
        `Use ${better}, so that what is computed from it stays secret too`,
    );
  }
  return value;
}

/** The stack's configuration under one namespace, which is the project's unless another is named. */
export class Config {
  readonly name: string;

  constructor(name: string = stack.project) {
    this.name = name.replace(/:config$/, "");
  }

  #key(key: string): string {
    return `${this.name}:${key}`;
  }

  get<K extends string = string>(key: string, opts?: StringConfigOptions<K>): K | undefined {
    return read(this.#key(key), asString(opts), false, "get");
  }

  getSecret<K extends string = string>(key: string, opts?: StringConfigOptions<K>): Output<K> | undefined {
    return read(this.#key(key), asString(opts), false);
  }

  require<K extends string = string>(key: string, opts?: StringConfigOptions<K>): K {
    return read(this.#key(key), asString(opts), true, "require");
  }

  requireSecret<K extends string = string>(key: string, opts?: StringConfigOptions<K>): Output<K> {
    return read(this.#key(key), asString(opts), true);
  }

  getBoolean(key: string): boolean | undefined {
    return read(this.#key(key), asBoolean, false, "getBoolean");
  }

  getSecretBoolean(key: string): Output<boolean> | undefined {
    return read(this.#key(key), asBoolean, false);
  }

  requireBoolean(key: string): boolean {
    return read(this.#key(key), asBoolean, true, "requireBoolean");
  }

  requireSecretBoolean(key: string): Output<boolean> {
    return read(this.#key(key), asBoolean, true);
  }

  getNumber(key: string, opts?: NumberConfigOptions): number | undefined {
    return read(this.#key(key), asNumber(opts), false, "getNumber");
  }

  getSecretNumber(key: string, opts?: NumberConfigOptions): Output<number> | undefined {
    return read(this.#key(key), asNumber(opts), false);
  }

  requireNumber(key: string, opts?: NumberConfigOptions): number {
    return read(this.#key(key), asNumber(opts), true, "requireNumber");
  }

  requireSecretNumber(key: string, opts?: NumberConfigOptions): Output<number> {
    return read(this.#key(key), asNumber(opts), true);
  }

  getObject<T>(key: string): T | undefined {
    return read(this.#key(key), asObject, false, "getObject");
  }

  getSecretObject<T>(key: string): Output<T> | undefined {
    return read(this.#key(key), asObject, false);
  }

  requireObject<T>(key: string): T {
    return read(this.#key(key), asObject, true, "requireObject");
  }

  requireSecretObject<T>(key: string): Output<T> {
    return read(this.#key(key), asObject, true);
  }
}
