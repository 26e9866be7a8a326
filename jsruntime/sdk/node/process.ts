import { missingMembers } from "../globals/missing";
import * as host from "../host/process";
import * as stack from "../host/stack";
import { Buffer } from "./buffer";

declare function require(path: "./events"): { prototype: Record<string, Function> };

const variables: Record<string, string | undefined> = {};

/** Windows does not tell names apart by case. */
function spelling(name: string): string {
  return host.platform === "win32" ? name.toUpperCase() : name;
}

for (const pair of host.environ) {
  const at = pair.indexOf("=", 1);
  variables[spelling(pair.slice(0, at))] = pair.slice(at + 1);
}

// These are not enumerable, so neither a child process nor `{ ...process.env }` gets them.
for (const pair of host.credentials) {
  const at = pair.indexOf("=");
  const name = spelling(pair.slice(0, at));
  if (!Object.keys(variables).includes(name)) {
    Object.defineProperty(variables, name, {
      configurable: true,
      get: () => host.expose(pair.slice(at + 1)),
      set(value) {
        Object.defineProperty(variables, name, { value, enumerable: true, writable: true });
      },
    });
  }
}

/** The program's own copy: a change reaches its child processes, and not providers or other stacks. */
const env = new Proxy(variables, {
  get: (target, key) =>
    Reflect.get(target, typeof key === "string" && Object.hasOwn(target, spelling(key)) ? spelling(key) : key),
  set: (target, key, value) => Reflect.set(target, spelling(String(key)), String(value)),
});

function stream(severity: "info" | "warning", fd: number) {
  return {
    fd,
    isTTY: false,
    write(data: string | Uint8Array): boolean {
      stack.log(severity, Buffer.from(data).toString().replace(/\n$/, ""));
      return true;
    },
  };
}

const started = Date.now();

function hrtime([seconds, nanoseconds] = [0, 0]): [number, number] {
  const elapsed = (Date.now() - started) * 1e6 - seconds * 1e9 - nanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(Date.now() - started) * 1000000n;

/** Makes a method of an event emitter. Most programs only read env, so the emitter's code is loaded when it is used. */
function emitterMethod(name: string) {
  return (...args: unknown[]): any => {
    const { prototype } = require("./events");
    host.onEnd((event, code) => prototype.emit.call(process, event, code));
    return prototype[name].apply(process, args);
  };
}

// Signals never reach a program, so only the events of its end are emitted.
const emitterMethods =
  "on once off addListener removeListener removeAllListeners emit listeners listenerCount setMaxListeners".split(" ");

const process = {
  env,
  platform: host.platform,
  arch: host.arch,
  pid: host.pid,
  argv: ["cairn", stack.directory],
  execArgv: [],
  // Packages choose code paths by this, and the modern ones are those that work here.
  version: "v20.0.0",
  versions: { node: "20.0.0" },
  stdout: stream("info", 1),
  stderr: stream("warning", 2),
  cwd: () => stack.directory,
  exit: (code = 0) => host.exit(code),
  get exitCode(): number | undefined {
    return undefined;
  },
  set exitCode(code) {
    if (code) {
      stack.log("error", `${stack.caller()}: the program set process.exitCode to ${code}`);
    }
  },
  emitWarning: (warning: unknown) => stack.log("warning", String(warning)),
  hrtime,
  uptime: () => (Date.now() - started) / 1000,
  nextTick(callback: (...args: unknown[]) => void, ...args: unknown[]): void {
    void Promise.resolve().then(() => callback(...args));
  },
  ...Object.fromEntries(emitterMethods.map((name) => [name, emitterMethod(name)])),
  ...missingMembers("process", "abort chdir cpuUsage kill memoryUsage umask"),
};

export default process;
