import { missingMembers } from "../globals/missing";
import * as host from "../host/process";
import { Buffer } from "./buffer";
import process from "./process";

interface Options {
  cwd?: string;
  encoding?: string | null;
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
  maxBuffer?: number;
  shell?: boolean | string;
  stdio?: string | unknown[];
  timeout?: number;
}

interface Command {
  file: string;
  args: string[];
  options: Options;
  callback?: (error: Error | null, stdout: unknown, stderr: unknown) => void;
}

/** Node's functions take a file, and then any of arguments, options and a callback. */
function command(defaults: Options, file: string, rest: any[]): Command {
  if (typeof file !== "string") {
    throw new TypeError("a command must be a string. If this is an Output, use apply");
  }
  const given = rest.find((arg) => typeof arg === "object" && arg !== null && !Array.isArray(arg));
  const options = { ...defaults, ...given, shell: given?.shell || defaults.shell };
  return {
    file,
    args: (rest.find(Array.isArray) ?? []).map(String),
    options,
    callback: rest.find((arg) => typeof arg === "function"),
  };
}

function child({ file, args, options }: Command): host.Child {
  if (options.shell) {
    const line = [file, ...args].join(" ");
    const usual = host.platform === "win32" ? (process.env.COMSPEC ?? "cmd.exe") : "/bin/sh";
    file = options.shell === true ? usual : options.shell;
    args = /(^|\\)cmd(\.exe)?$/i.test(file) ? ["/d", "/s", "/c", line] : ["-c", line];
  }
  return {
    file,
    args,
    cwd: options.cwd || ".",
    env: Object.entries(options.env ?? process.env).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}=${value}`,
    ),
    input: Buffer.from(options.input ?? "").bytes,
    timeout: options.timeout ?? 0,
    maxBuffer: Math.min(options.maxBuffer ?? 2 ** 26, 2 ** 30),
  };
}

/** Returns one of a child's streams, or logs it if the program asked to inherit it. */
function take(data: ArrayBuffer, fd: 1 | 2, { stdio, encoding }: Options): Buffer | string | null {
  const route = Array.isArray(stdio) ? stdio[fd] : stdio;
  if (route === undefined || route === null || route === "pipe") {
    return encoding && encoding !== "buffer" ? Buffer.from(data).toString(encoding) : Buffer.from(data);
  }
  if (route !== "ignore" && data.byteLength > 0) {
    (fd === 1 ? process.stdout : process.stderr).write(new Uint8Array(data));
  }
  return null;
}

function outcome({ file, options }: Command, result: host.Result) {
  const [stdout, stderr] = [take(result.stdout, 1, options), take(result.stderr, 2, options)];
  const error =
    result.error ??
    (result.stopped && Object.assign(new Error(`${file} was stopped: ${result.stopped}`), { code: result.stopped }));
  const killed = result.status < 0;
  return {
    status: killed ? null : result.status,
    signal: killed && !result.error ? "SIGKILL" : null,
    output: [null, stdout, stderr],
    stdout,
    stderr,
    error,
  };
}

/** Returns the error of a command that did not end with status 0. */
function failure(c: Command, { error, ...rest }: ReturnType<typeof outcome>): Error | null {
  if (!error && rest.status === 0) {
    return null;
  }
  const failed =
    error ??
    Object.assign(new Error(`Command failed: ${[c.file, ...c.args].join(" ")}\n${rest.stderr ?? ""}`), {
      code: rest.status,
    });
  return Object.assign(failed, rest);
}

function blocking(defaults: Options) {
  return (file: string, ...rest: unknown[]) => {
    const c = command(defaults, file, rest);
    const ended = outcome(c, host.runSync(child(c)));
    const error = failure(c, ended);
    if (error) {
      throw error;
    }
    if (!c.options.stdio && ended.stderr?.length) {
      process.stderr.write(ended.stderr.toString());
    }
    return ended.stdout;
  };
}

function background(defaults: Options) {
  function start(file: string, ...rest: unknown[]): void {
    const c = command({ encoding: "utf8", ...defaults }, file, rest);
    host.run(child(c), (result) => {
      const ended = outcome(c, result);
      c.callback?.(failure(c, ended), ended.stdout, ended.stderr);
    });
  }
  const promised = (file: string, ...rest: unknown[]) =>
    new Promise((resolve, reject) => {
      start(file, ...rest, (error: Error | null, stdout: unknown, stderr: unknown) =>
        error ? reject(error) : resolve({ stdout, stderr }),
      );
    });
  return Object.assign(start, { [Symbol.for("nodejs.util.promisify.custom")]: promised });
}

export default {
  exec: background({ shell: true }),
  execFile: background({}),
  execFileSync: blocking({}),
  execSync: blocking({ shell: true }),
  spawnSync(file: string, ...rest: unknown[]) {
    const c = command({}, file, rest);
    return outcome(c, host.runSync(child(c)));
  },
  ...missingMembers("child_process", "fork spawn"),
};
