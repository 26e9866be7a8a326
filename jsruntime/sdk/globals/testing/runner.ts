// Collects a file's suites, hooks and tests, and runs them in order.
import * as host from "../../host/testing";
import * as timers from "../../host/timers";
import { format } from "../inspect";
import { assertions, withDiff } from "./expect";
import { show } from "./show";

/** Mocha's `this`. What a hook stores on it, the tests of its suite see. */
export interface Context {
  timeout(milliseconds: number): void;
  skip(): never;
  [stored: string]: any;
}

export type Done = (error?: unknown) => void;
export type Body = (this: Context, done: Done) => unknown;
type Mode = "run" | "skip" | "only";
type HookName = "beforeAll" | "beforeEach" | "afterEach" | "afterAll";

interface Step {
  body?: Body;
  timeout?: number;
}

interface Test extends Step {
  name: string;
  mode: Mode;
}

interface Suite extends Test {
  members: (Suite | Test)[];
  hooks: Record<HookName, Step[]>;
  context: Context;
}

class Skip extends Error {}

export const defaults = { timeout: 30_000 };

/** The hook or test that is running. */
let running: { fail(error: unknown): void; allow(milliseconds: number): void } | undefined;
let started = false;

function newSuite(name: string, mode: Mode, above: object): Suite {
  return {
    name,
    mode,
    members: [],
    hooks: { beforeAll: [], beforeEach: [], afterEach: [], afterAll: [] },
    context: Object.create(above),
  };
}

const root = newSuite("", "run", {
  timeout: (milliseconds: number) => (running ? running.allow(milliseconds) : (collecting.timeout = milliseconds)),
  slow() {},
  skip() {
    throw new Skip();
  },
});
let collecting = root;

function add<T extends Test>(member: T): T {
  if (started) {
    throw new Error(`"${member.name}" is declared while tests run; declare it at the top level or in a describe`);
  }
  collecting.members.push(member);
  return member;
}

function addSuite(mode: Mode, name: unknown, body?: (this: Context) => unknown): void {
  const outer = collecting;
  collecting = add(newSuite(typeof name === "function" ? name.name : String(name), mode, outer.context));
  try {
    if (body?.call(collecting.context) instanceof Promise) {
      throw new Error(`describe("${name}") takes a function that is not async; await in a hook or a test`);
    }
  } finally {
    collecting = outer;
  }
}

function addTest(mode: Mode, name: unknown, body?: Body, timeout?: number): { timeout(milliseconds: number): void } {
  const test = add<Test>({ name: String(name), mode: body ? mode : "skip", body, timeout });
  return { timeout: (milliseconds) => void (test.timeout = milliseconds) };
}

/** Reads a tagged template whose first line names the columns. */
function tableRows(text: TemplateStringsArray, cells: unknown[]): object[] {
  const columns = text[0].split("|").map((name) => name.trim());
  return Array.from({ length: cells.length / columns.length }, (_, row) =>
    Object.fromEntries(columns.map((name, i) => [name, cells[row * columns.length + i]])),
  );
}

function title(template: string, args: any[], index: number): string {
  let next = 0;
  return template.replace(/%[sdifjop#%]|\$(\w+(?:\.\w+)*)/g, (mark, path?: string) => {
    if (path) {
      const value = path.split(".").reduce((object, key) => object?.[key], args[0]);
      return value === undefined ? mark : typeof value === "string" ? value : show(value, true);
    }
    return mark === "%%"
      ? "%"
      : mark === "%#"
        ? String(index)
        : mark === "%p"
          ? show(args[next++], true)
          : format(mark, args[next++]);
  });
}

function declarer<R>(declare: (mode: Mode, name: unknown, body?: Body, timeout?: number) => R) {
  const inMode = (mode: Mode) =>
    Object.assign((name: unknown, body?: Body, timeout?: number) => declare(mode, name, body, timeout), {
      each(table: readonly any[], ...cells: unknown[]) {
        const rows = "raw" in table ? tableRows(table as TemplateStringsArray, cells) : table;
        if (rows.length === 0) {
          throw new Error("each was given no rows");
        }
        return (name: string, body: (this: Context, ...args: any[]) => unknown, timeout?: number) =>
          rows.forEach((row, i) => {
            const args = rows.every(Array.isArray) ? row : [row];
            const bound: Body = function (done) {
              return body.call(this, ...args, done);
            };
            Object.defineProperty(bound, "length", { value: body.length > args.length ? 1 : 0 });
            declare(mode, title(name, args, i), bound, timeout);
          });
      },
    });
  return Object.assign(inMode("run"), {
    skip: inMode("skip"),
    only: inMode("only"),
    concurrent: inMode("run"),
    todo: inMode("skip"),
  });
}

export const describe = declarer(addSuite as (mode: Mode, name: unknown, body?: Body) => void);
export const it = declarer(addTest);

/** Mocha lets a title come before the function, and Jest a timeout after it. */
function hook(name: HookName) {
  return (first: string | Body, second?: Body | number): void => {
    const [body, timeout] = typeof first === "string" ? [second as Body] : [first, second as number | undefined];
    collecting.hooks[name].push({ body, timeout });
  };
}

export const beforeAll = hook("beforeAll");
export const beforeEach = hook("beforeEach");
export const afterEach = hook("afterEach");
export const afterAll = hook("afterAll");

/** Fails the running step, with an error that it could not catch. */
export function abort(error: unknown): void {
  if (running) {
    running.fail(error);
  } else {
    host.end("failed", error);
    host.finish();
  }
}

/** Lets callbacks run that the step did not wait for, so that one which throws fails this step and not a later one. */
async function settle(): Promise<void> {
  do {
    await new Promise((resolve) => timers.start(resolve as () => void, 0));
  } while (host.busy());
}

/** Returns a list of what the step threw, as undefined can be thrown too. */
function perform({ body, timeout }: Step, suites: Suite[]): Promise<unknown[]> {
  return new Promise((resolve) => {
    let timer: ReturnType<typeof timers.start> | undefined;
    let thrown: unknown[] | undefined;
    const end = (errors: unknown[]) => {
      if (running === self) {
        self.allow(0);
        running = undefined;
        resolve(errors);
      }
    };
    const self = {
      fail: (error: unknown) => end(thrown?.length ? thrown : [error]),
      allow(milliseconds: number) {
        host.allow(milliseconds);
        if (timer) {
          timers.cancel(timer);
        }
        if (milliseconds > 0) {
          timer = timers.start(
            () => self.fail(new Error(`it did not finish in ${milliseconds} ms`)),
            Math.min(milliseconds, 2 ** 31),
          );
          timers.setBackground(timer, true);
        }
      },
    };
    running = self;
    self.allow(timeout ?? suites.findLast((suite) => suite.timeout !== undefined)?.timeout ?? defaults.timeout);
    void new Promise<unknown>((pass, fail) => {
      const done: Done = (error) => (error ? fail(error) : pass(undefined));
      const result = body!.call(suites.at(-1)!.context, done);
      Promise.resolve(result).then(body!.length > 0 ? undefined : pass, fail);
    })
      .then(
        () => [],
        (error) => [error],
      )
      .then(async (errors) => {
        thrown = errors;
        await settle();
        end(errors);
      });
  });
}

async function performAll(steps: Step[], suites: Suite[], stopAtError: boolean): Promise<unknown[]> {
  const errors = [];
  for (const step of steps) {
    if (errors.length === 0 || !stopAtError) {
      errors.push(...(await perform(step, suites)));
    }
  }
  return errors;
}

function conclude(errors: unknown[]): void {
  const faults = errors.filter((error) => !(error instanceof Skip));
  host.end(faults.length > 0 ? "failed" : errors.length > 0 ? "skipped" : "passed", withDiff(faults[0]));
}

const isSuite = (member: Test): member is Suite => "members" in member;
const hasOnly = (member: Test): boolean => member.mode === "only" || (isSuite(member) && member.members.some(hasOnly));
const nameOf = (path: Test[]) =>
  path
    .map((member) => member.name)
    .join(" ")
    .trim();

/** Says whether a test runs. The name filter drops it. A `skip`, or an `only` elsewhere, lists it as skipped. */
function fate(path: Test[], focused: boolean): "drop" | "skip" | "run" {
  const modes = path.map((member) => member.mode);
  return !host.matches(nameOf(path))
    ? "drop"
    : modes.includes("skip") || (focused && !modes.includes("only"))
      ? "skip"
      : "run";
}

function anyRuns(path: Test[], focused: boolean): boolean {
  const last = path.at(-1)!;
  return isSuite(last)
    ? last.members.some((member) => anyRuns([...path, member], focused))
    : fate(path, focused) === "run";
}

async function runTest(test: Test, suites: Suite[]): Promise<unknown[]> {
  assertions.reset();
  const errors = await performAll([...suites.flatMap((suite) => suite.hooks.beforeEach), test], suites, true);
  errors.push(...assertions.unmet());
  return [
    ...errors,
    ...(await performAll(
      [...suites].reverse().flatMap((suite) => suite.hooks.afterEach),
      suites,
      false,
    )),
  ];
}

/** `broken` has what an outer beforeAll threw. Every test in the suite then fails with that. */
async function runSuite(suites: Suite[], focused: boolean, broken: unknown[]): Promise<void> {
  const suite = suites.at(-1)!;
  const hooked = broken.length === 0 && anyRuns(suites, focused);
  if (hooked) {
    host.begin(`${nameOf(suites)} (before all)`.trim());
    broken = await performAll(suite.hooks.beforeAll, suites, true);
  }
  for (const member of suite.members) {
    const path = [...suites, member];
    if (isSuite(member)) {
      await runSuite([...suites, member], focused, broken);
    } else if (fate(path, focused) !== "drop") {
      host.begin(nameOf(path));
      conclude(
        fate(path, focused) === "skip" ? [new Skip()] : broken.length > 0 ? broken : await runTest(member, suites),
      );
    }
  }
  host.begin(`${nameOf(suites)} (after all)`.trim());
  const errors = hooked ? await performAll(suite.hooks.afterAll, suites, false) : [];
  if (errors.length > 0) {
    conclude(errors);
  }
}

export async function runAll(): Promise<void> {
  started = true;
  await runSuite([root], hasOnly(root), []);
  host.finish();
}
