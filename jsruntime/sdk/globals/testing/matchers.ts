import { deepEqual } from "../equal";
import { isPlain, Pattern, show } from "./show";

/** Loose ignores classes and undefined properties, as toEqual does, and subset also the properties not expected. */
type Strictness = "strict" | "loose" | "subset";

export function equals(actual: any, expected: any, how: Strictness = "loose", above: unknown[] = []): boolean {
  if (expected instanceof Pattern) {
    return expected.asymmetricMatch(actual);
  }
  const same = (a: unknown, b: unknown) => equals(a, b, how, [...above, actual]);
  if (Object.is(actual, expected) || above.includes(actual)) {
    return true;
  }
  if (Array.isArray(actual) && Array.isArray(expected)) {
    return actual.length === expected.length && Array.from(expected).every((item, i) => same(actual[i], item));
  }
  if (!isPlain(expected) || !(isPlain(actual) || (how === "subset" && actual instanceof Error))) {
    return deepEqual(actual, expected, true);
  }
  const keys = [...Object.keys(expected), ...(how === "subset" ? [] : Object.keys(actual))];
  const alike =
    Object.getPrototypeOf(actual) === Object.getPrototypeOf(expected) &&
    keys.every((key) => key in actual && key in expected);
  return (how !== "strict" || alike) && keys.every((key) => same(actual[key], expected[key]));
}

/** Returns expected as a diff should show it: where it matches actual loosely, as expect.any does, it copies actual. */
function against(actual: any, expected: any, how: Strictness): unknown {
  if (equals(actual, expected, how)) {
    return actual;
  }
  if (Array.isArray(actual) && Array.isArray(expected)) {
    return expected.map((item, i) => against(actual[i], item, how));
  }
  if (!isPlain(actual) || !isPlain(expected)) {
    return expected;
  }
  return {
    ...(how === "subset" && actual),
    ...Object.fromEntries(Object.keys(expected).map((key) => [key, against(actual[key], expected[key], how)])),
  };
}

export interface Judgement {
  pass: boolean;
  /** What the value should do, after "to": "be defined". */
  claim: string;
  /** What to show in place of the value. */
  subject?: string;
  /** The two sides of a diff, expected first. */
  sides?(): [unknown, unknown];
}

const brief = (value: unknown) => show(value, true);

function likeness(verb: string, how: Strictness) {
  return (actual: unknown, expected: unknown): Judgement => ({
    pass: equals(actual, expected, how),
    claim: `${verb} ${brief(expected)}`,
    sides: () => [against(actual, expected, how), actual],
  });
}

/** A matcher that is given the wrong kind of value fails with or without `not`. */
function demand(holds: unknown, wanted: string, actual: unknown): void {
  if (!holds) {
    throw new TypeError(`expected ${wanted}, and got ${brief(actual)}`);
  }
}

function is(claim: string, holds: (actual: any) => unknown) {
  return (actual: unknown): Judgement => ({ pass: Boolean(holds(actual)), claim: `be ${claim}` });
}

function order(words: string, holds: (actual: number, bound: number) => boolean) {
  return (actual: number, bound: number | bigint): Judgement => {
    demand(typeof actual === "number" || typeof actual === "bigint", "a number", actual);
    return { pass: holds(actual, bound as number), claim: `be ${words} ${bound}` };
  };
}

function items(actual: any): unknown[] {
  demand(actual?.[Symbol.iterator], "a list or a string", actual);
  return [...actual];
}

export function textMatches(text: string, wanted: string | RegExp): boolean {
  return typeof wanted === "string" ? text.includes(wanted) : text.search(wanted) >= 0;
}

function toThrow(actual: any, wanted?: any): Judgement {
  demand(typeof actual === "function", "a function", actual);
  const claim = wanted === undefined ? "throw" : `throw ${typeof wanted === "function" ? wanted.name : brief(wanted)}`;
  try {
    actual();
    return { pass: false, claim, subject: "a function that returned" };
  } catch (error: any) {
    const message = String(error?.message ?? error);
    const fits = () =>
      typeof wanted === "function"
        ? error instanceof wanted
        : typeof wanted === "string" || wanted instanceof RegExp
          ? textMatches(message, wanted)
          : wanted instanceof Pattern
            ? equals(error, wanted)
            : message === wanted.message;
    return { pass: wanted === undefined || fits(), claim, subject: `a function that threw ${brief(message)}` };
  }
}

function called(judge: (calls: unknown[][], ...args: any[]) => [pass: boolean, claim: string]) {
  return (actual: any, ...args: any[]): Judgement => {
    demand(actual?.mock?.calls, "a function from jest.fn or jest.spyOn", actual);
    const [pass, claim] = judge(actual.mock.calls, ...args);
    return {
      pass,
      claim: `have been called${claim}`,
      subject: `a function with the calls ${brief(actual.mock.calls)}`,
    };
  };
}

export const matchers = {
  toBe: (actual: unknown, expected: unknown): Judgement => ({
    pass: Object.is(actual, expected),
    claim: `be ${brief(expected)}`,
    sides: () => [expected, actual],
  }),
  toEqual: likeness("equal", "loose"),
  toStrictEqual: likeness("strictly equal", "strict"),
  toMatchObject: likeness("match", "subset"),
  toBeDefined: is("defined", (actual) => actual !== undefined),
  toBeUndefined: is("undefined", (actual) => actual === undefined),
  toBeNull: is("null", (actual) => actual === null),
  toBeNaN: is("NaN", Number.isNaN),
  toBeTruthy: is("truthy", (actual) => actual),
  toBeFalsy: is("falsy", (actual) => !actual),
  toBeGreaterThan: order("greater than", (actual, bound) => actual > bound),
  toBeGreaterThanOrEqual: order("at least", (actual, bound) => actual >= bound),
  toBeLessThan: order("less than", (actual, bound) => actual < bound),
  toBeLessThanOrEqual: order("at most", (actual, bound) => actual <= bound),
  toBeCloseTo: (actual: number, near: number, digits = 2) =>
    order("close to", () => Math.abs(actual - near) < 10 ** -digits / 2)(actual, near),
  toBeInstanceOf: (actual: unknown, type: Function): Judgement => ({
    pass: actual instanceof type,
    claim: `be a ${type.name}`,
  }),
  toContain: (actual: any, item: unknown): Judgement => ({
    pass: (typeof actual === "string" ? actual : items(actual)).includes(item as string),
    claim: `contain ${brief(item)}`,
  }),
  toContainEqual: (actual: unknown, item: unknown): Judgement => ({
    pass: items(actual).some((one) => equals(one, item)),
    claim: `contain ${brief(item)}`,
  }),
  toHaveLength(actual: any, length: number): Judgement {
    demand(typeof actual?.length === "number", "something with a length", actual);
    return { pass: actual.length === length, claim: `be ${length}`, subject: `the length, ${actual.length},` };
  },
  toHaveProperty(actual: any, path: string | (string | number)[], ...value: unknown[]): Judgement {
    demand(actual !== undefined && actual !== null, "an object", actual);
    const steps = Array.isArray(path) ? path : path in Object(actual) ? [path] : path.split(/[.[\]]+/).filter(Boolean);
    const owner = steps.slice(0, -1).reduce((object, step) => object?.[step], actual);
    const present = owner !== undefined && owner !== null && Reflect.has(Object(owner), steps.at(-1)!);
    if (!present || value.length === 0) {
      return { pass: present, claim: `have the property ${steps.join(".")}` };
    }
    const found = owner[steps.at(-1)!];
    return { ...likeness("equal", "loose")(found, value[0]), subject: `${steps.join(".")}, ${brief(found)},` };
  },
  toMatch(actual: string, wanted: string | RegExp): Judgement {
    demand(typeof actual === "string", "a string", actual);
    return { pass: textMatches(actual, wanted), claim: `match ${brief(wanted)}` };
  },
  toThrow,
  toThrowError: toThrow,
  toHaveBeenCalled: called((calls) => [calls.length > 0, ""]),
  toHaveBeenCalledTimes: called((calls, times) => [calls.length === times, ` ${times} times`]),
  toHaveBeenCalledWith: called((calls, ...args) => [calls.some((call) => equals(call, args)), ` with ${brief(args)}`]),
  toHaveBeenLastCalledWith: called((calls, ...args) => [equals(calls.at(-1), args), ` last with ${brief(args)}`]),
  toHaveBeenNthCalledWith: called((calls, n, ...args) => [
    equals(calls[n - 1], args),
    ` with ${brief(args)} in call ${n}`,
  ]),
};
