import { deepEqual } from "./equal";
import { inspect } from "./inspect";

type Message = string | Error;

class AssertionError extends Error {
  override readonly name = "AssertionError";
  readonly code = "ERR_ASSERTION";
  declare readonly actual: unknown;
  declare readonly expected: unknown;
  declare readonly operator: string;

  constructor({ message, ...details }: { message?: string; actual?: unknown; expected?: unknown; operator?: string }) {
    super(message);
    Object.assign(this, details);
  }
}

function fail(message: Message = "Failed", details = {}): never {
  throw message instanceof Error ? message : new AssertionError({ message, ...details });
}

const show = (value: unknown) => inspect(value, { depth: 8 });

function comparison(operator: string, words: string, holds: (actual: any, expected: any) => boolean) {
  return (actual: unknown, expected: unknown, message?: Message): void => {
    if (!holds(actual, expected)) {
      fail(message ?? `expected ${show(actual)} ${words} ${show(expected)}`, { actual, expected, operator });
    }
  };
}

/** Returns an assertion of equality and its opposite, under Node's names. */
function equality(name: string, holds: (actual: unknown, expected: unknown) => boolean) {
  const negated = `not${name[0].toUpperCase()}${name.slice(1)}`;
  return {
    [name]: comparison(name, "to equal", holds),
    [negated]: comparison(negated, "not to equal", (actual, expected) => !holds(actual, expected)),
  };
}

function fits(error: any, expected: any): boolean {
  if (expected instanceof RegExp) {
    return expected.test(String(error));
  }
  if (typeof expected === "function") {
    const isClass = expected === Error || expected.prototype instanceof Error;
    return isClass ? error instanceof expected : expected(error) === true;
  }
  const keys = [...(expected instanceof Error ? ["name", "message"] : []), ...Object.keys(expected)];
  return keys.every((key) =>
    expected[key] instanceof RegExp ? expected[key].test(error?.[key]) : deepEqual(error?.[key], expected[key], true),
  );
}

/** Checks what was thrown, which is an empty list if nothing was. */
function checkThrown(thrown: unknown[], expected: unknown, message?: Message): void {
  if (thrown.length === 0) {
    fail(message ?? (typeof expected === "string" ? expected : "expected an error, and there was none"));
  }
  if (expected !== undefined && typeof expected !== "string" && !fits(thrown[0], expected)) {
    fail(message ?? `expected ${show(thrown[0])} to match ${show(expected)}`, { actual: thrown[0], expected });
  }
}

function thrownBy(block: () => unknown): unknown[] {
  try {
    block();
    return [];
  } catch (error) {
    return [error];
  }
}

type Pending = Promise<unknown> | (() => Promise<unknown>);

function rejectionOf(pending: Pending): Promise<unknown[]> {
  return (typeof pending === "function" ? pending() : pending).then(
    () => [],
    (error) => [error],
  );
}

function checkNone(thrown: unknown[]): void {
  if (thrown.length > 0) {
    fail(`expected no error, and got ${show(thrown[0])}`);
  }
}

/** Returns Node's assert module. In the strict one, equal and deepEqual are strict too. */
export function assertions(strict: boolean) {
  function ok(value: unknown, message?: Message): void {
    if (!value) {
      fail(message ?? `expected a truthy value, and got ${show(value)}`, {
        actual: value,
        expected: true,
        operator: "==",
      });
    }
  }
  return Object.assign(ok, {
    AssertionError,
    fail,
    ok,
    // oxlint-disable-next-line eqeqeq -- this is what loose means
    ...equality("equal", (a, b) => Object.is(a, b) || (!strict && a == b)),
    ...equality("strictEqual", Object.is),
    ...equality("deepEqual", (a, b) => deepEqual(a, b, strict)),
    ...equality("deepStrictEqual", (a, b) => deepEqual(a, b, true)),
    match: comparison("match", "to match", (text, pattern) => typeof text === "string" && pattern.test(text)),
    doesNotMatch: comparison(
      "doesNotMatch",
      "not to match",
      (text, pattern) => typeof text === "string" && !pattern.test(text),
    ),
    ifError: (error: unknown) => checkNone(error === undefined || error === null ? [] : [error]),
    throws: (block: () => unknown, expected?: unknown, message?: Message) =>
      checkThrown(thrownBy(block), expected, message),
    doesNotThrow: (block: () => unknown) => checkNone(thrownBy(block)),
    rejects: async (pending: Pending, expected?: unknown, message?: Message) =>
      checkThrown(await rejectionOf(pending), expected, message),
    doesNotReject: async (pending: Pending) => checkNone(await rejectionOf(pending)),
  });
}
