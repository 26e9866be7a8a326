import * as host from "../../host/testing";
import { Output } from "../../pulumi/output";
import { equals, type Judgement, matchers, textMatches } from "./matchers";
import { valueOf } from "./program";
import { Pattern, show } from "./show";

type Matcher = (actual: any, ...args: any[]) => Judgement & { message?(): string };
type Matchers<R> = {
  [K in keyof typeof matchers]: (typeof matchers)[K] extends (actual: any, ...args: infer A) => unknown
    ? (...args: A) => R
    : never;
};
type Negatable<R> = Matchers<R> & { not: Matchers<R> };
export type Expectation = Negatable<void> & { resolves: Negatable<Promise<void>>; rejects: Negatable<Promise<void>> };

const maxHeadline = 160;
const known: Record<string, Matcher> = Object.assign(Object.create(null), matchers);

/** Counts the running test's assertions, for expect.assertions. */
export const assertions = {
  made: 0,
  promise: undefined as { holds(made: number): boolean; error: Error } | undefined,
  reset(): void {
    [this.made, this.promise] = [0, undefined];
  },
  unmet(): Error[] {
    const { promise, made } = this;
    return !promise || promise.holds(made)
      ? []
      : [Object.assign(promise.error, { message: `${promise.error.message}, and it made ${made}` })];
  },
};

function diff(expected: unknown, actual: unknown): string {
  const texts = typeof expected === "string" && typeof actual === "string" && `${expected}${actual}`.includes("\n");
  return texts ? host.diff(expected, actual) : host.diff(show(expected), show(actual));
}

/** Adds a diff to the failure of one of Node's or Chai's assertions of equality. */
export function withDiff(error: any): unknown {
  if (
    error instanceof Error &&
    "actual" in error &&
    "expected" in error &&
    /equal/i.test((error as any).operator ?? "equal")
  ) {
    const [lines, original] = [diff(error.expected, error.actual), error.message];
    error.message = lines && !original.endsWith(lines) ? `${original}\n\n${lines}` : original;
  }
  return error;
}

/** The error is made by the caller, while the stack still shows the test's line. */
function judge(name: string, negated: boolean, actual: unknown, args: unknown[], error: Error): void {
  assertions.made++;
  if (Output.isInstance(actual)) {
    error.message =
      "expected a value, and got an Output: write `await expect(output).resolves`, or `await valueOf(output)`";
    throw error;
  }
  const verdict = known[name].call({ isNot: negated, equals }, actual, ...args);
  if (Boolean(verdict.pass) !== negated) {
    return;
  }
  const lines = verdict.sides && !negated ? diff(...verdict.sides()) : "";
  let headline =
    verdict.message?.() ??
    `expected ${verdict.subject ?? show(actual, true)} ${negated ? "not to" : "to"} ${verdict.claim}`;
  if (lines && headline.length > maxHeadline) {
    headline = `${name} found a difference`;
  }
  error.message = lines ? `${headline}\n\n${lines}` : headline;
  throw error;
}

type Asserter = (name: string, negated: boolean, args: unknown[], error: Error) => unknown;

function expectation(assert: Asserter, members: Record<string, () => unknown> = {}, negated = false): any {
  return new Proxy(
    {},
    {
      get(_, name) {
        if (typeof name === "symbol" || name === "then") {
          return undefined;
        }
        if (name === "not") {
          return expectation(assert, {}, !negated);
        }
        if (Object.hasOwn(members, name)) {
          return members[name]();
        }
        if (!known[name]) {
          const hint = name === "to" ? ": for Chai's style, install and import chai" : "";
          throw new Error(`expect(…).${name} is not available in Cairn${hint}`);
        }
        return (...args: unknown[]) => assert(name, negated, args, new Error());
      },
    },
  );
}

function expectThat(actual: any): Expectation {
  const settled = (): Promise<unknown> =>
    Output.isInstance(actual) ? valueOf(actual) : Promise.resolve(typeof actual === "function" ? actual() : actual);
  const rejected: Asserter = (name, negated, args, error) =>
    settled().then(
      (value) =>
        Promise.reject(
          Object.assign(error, { message: `expected a rejection, and got ${show(value, true).slice(0, maxHeadline)}` }),
        ),
      (reason) => {
        const rethrow = () => {
          throw reason;
        };
        judge(name, negated, name.startsWith("toThrow") ? rethrow : reason, args, error);
      },
    );
  return expectation((name, negated, args, error) => judge(name, negated, actual, args, error), {
    resolves: () =>
      expectation((name, negated, args, error) => settled().then((value) => judge(name, negated, value, args, error))),
    rejects: () => expectation(rejected),
  });
}

function patterns(prefix: string, wanted: boolean) {
  const pattern =
    <T>(name: string, holds: (actual: any, expected: T) => boolean) =>
    (expected: T): any =>
      new Pattern(
        `${prefix}${name}(${typeof expected === "function" ? expected.name : show(expected, true)})`,
        (actual) => holds(actual, expected) === wanted,
      );
  return {
    any: pattern<Function>(
      "any",
      (actual, type) =>
        actual !== null && actual !== undefined && (type === Object ? actual : Object(actual)) instanceof type,
    ),
    stringContaining: pattern<string>(
      "stringContaining",
      (actual, part) => typeof actual === "string" && actual.includes(part),
    ),
    stringMatching: pattern<string | RegExp>(
      "stringMatching",
      (actual, form) => typeof actual === "string" && textMatches(actual, new RegExp(form)),
    ),
    arrayContaining: pattern<unknown[]>(
      "arrayContaining",
      (actual, all) => Array.isArray(actual) && all.every((item) => actual.some((one) => equals(one, item))),
    ),
    objectContaining: pattern<object>(
      "objectContaining",
      (actual, part) =>
        Object(actual) === actual && Object.entries(part).every(([key, value]) => equals(actual[key], value)),
    ),
  };
}

export const expect = Object.assign(expectThat, patterns("", true), {
  not: patterns("not.", false),
  anything: (): any => new Pattern("anything()", (actual) => actual !== null && actual !== undefined),
  extend: (more: Record<string, (actual: any, ...args: any[]) => { pass: boolean; message(): string }>) =>
    void Object.assign(known, more),
  assertions(count: number): void {
    assertions.promise = {
      holds: (made) => made === count,
      error: new Error(`expected the test to make ${count} assertions`),
    };
  },
  hasAssertions(): void {
    assertions.promise = { holds: (made) => made > 0, error: new Error("expected the test to make an assertion") };
  },
});
