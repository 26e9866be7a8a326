// What internal/nodejs/process.go gives the SDK.

export const environ: readonly string[];
/** Cairn's own credentials, in the same form. */
export const credentials: readonly string[];
export const platform: string;
export const arch: string;
export const pid: number;
export const cpus: number;

/** Returns a credential's text, which is masked wherever the program repeats it. */
export function expose(text: string): string;
export function hostname(): string;
/** Fails the run, in a way that cannot be caught. */
export function exit(code: number): never;
/** Says how to emit the events of the program's end. */
export function onEnd(emit: (event: "beforeExit" | "exit", code: number) => void): void;

export interface Child {
  file: string;
  args: string[];
  cwd: string;
  env: string[];
  input: Uint8Array;
  /** In milliseconds, or 0. */
  timeout: number;
  maxBuffer: number;
}

export interface Result {
  stdout: ArrayBuffer;
  stderr: ArrayBuffer;
  /** Negative if the process was killed or never started. */
  status: number;
  /** Why the process could not start. */
  error?: Error;
  stopped?: "ETIMEDOUT" | "ENOBUFS";
}

export function runSync(child: Child): Result;
export function run(child: Child, done: (result: Result) => void): void;
