// Node's file operations, in their blocking form. The fs modules make the other two forms from these.
import * as host from "../host/files";
import { Buffer } from "../node/buffer";
import crypto from "../node/crypto";
import path from "../node/path";

declare function require(path: "../node/url"): typeof import("../node/url");

type PathLike = string | Buffer | { href: string };

interface Options {
  encoding?: string | null;
  flag?: string;
  force?: boolean;
  mode?: number | string;
  recursive?: boolean;
  throwIfNoEntry?: boolean;
  withFileTypes?: boolean;
}

export const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1 };

function name(file: PathLike): string {
  if (typeof file === "string" || file instanceof Buffer) {
    return file.toString();
  }
  if (typeof file?.href === "string") {
    return require("../node/url").fileURLToPath(file.href);
  }
  throw new TypeError("a path must be a string, a Buffer or a URL. If this is an Output, use apply");
}

function options(given: Options | string | number | null | undefined): Options {
  return typeof given === "string" ? { encoding: given } : typeof given === "number" ? { mode: given } : (given ?? {});
}

function octal(mode: number | string): number {
  return typeof mode === "string" ? Number.parseInt(mode, 8) : mode;
}

function refuse(code: string, problem: string, file: PathLike): never {
  throw Object.assign(new Error(`${code}: ${problem}, '${name(file)}'`), { code, path: name(file) });
}

class Kind {
  declare mode: number;

  isFile(): boolean {
    return (this.mode & 0o170000) === 0o100000;
  }

  isDirectory(): boolean {
    return (this.mode & 0o170000) === 0o040000;
  }

  isSymbolicLink(): boolean {
    return (this.mode & 0o170000) === 0o120000;
  }
}

// Devices, pipes and sockets are none of the kinds above, and are not told apart.
for (const test of ["isBlockDevice", "isCharacterDevice", "isFIFO", "isSocket"]) {
  Object.assign(Kind.prototype, { [test]: () => false });
}

type Stats = Kind & { size: number; mtimeMs: number; mtime: Date };
type Dirent = Kind & { name: string; parentPath: string };

function status(file: PathLike, follow: boolean, given?: Options): Stats | undefined {
  try {
    const found = host.stat(name(file), follow);
    return Object.assign(new Kind(), found, { mtime: new Date(found.mtimeMs) });
  } catch (error: any) {
    if (given?.throwIfNoEntry === false && (error.code === "ENOENT" || error.code === "ENOTDIR")) {
      return undefined;
    }
    throw error;
  }
}

export function exists(file: PathLike): boolean {
  try {
    return status(file, true) !== undefined;
  } catch {
    return false;
  }
}

function entries(folder: string, recursive?: boolean): Dirent[] {
  const found = host
    .list(folder)
    .map((entry) => Object.assign(new Kind(), entry, { parentPath: folder, path: folder }));
  const below = recursive ? found.filter((entry) => entry.isDirectory()) : [];
  return [...found, ...below.flatMap((entry) => entries(path.join(folder, entry.name), true))];
}

function writeFile(file: PathLike, data: unknown, given?: Options | string): void {
  const { encoding, flag = "w", mode = 0o666 } = options(given);
  host.write(name(file), Buffer.from(data, encoding ?? undefined).bytes, flag, octal(mode));
}

function copyFile(from: PathLike, to: PathLike, mode = 0): void {
  writeFile(to, host.read(name(from)), {
    flag: mode & constants.COPYFILE_EXCL ? "wx" : "w",
    mode: status(from, true)?.mode,
  });
}

function cp(from: PathLike, to: PathLike, given?: Options & { filter?: (from: string, to: string) => boolean }): void {
  if (given?.filter?.(name(from), name(to)) === false) {
    return;
  }
  if (!status(from, true)?.isDirectory()) {
    host.makeFolder(path.dirname(name(to)), 0o777, true);
    if (given?.force !== false || !exists(to)) {
      copyFile(from, to);
    }
    return;
  }
  if (!given?.recursive) {
    refuse("EISDIR", "copying a folder needs the recursive option", from);
  }
  if (`${path.resolve(name(to))}${path.sep}`.startsWith(path.resolve(name(from)) + path.sep)) {
    refuse("EINVAL", "a folder cannot be copied into itself", from);
  }
  host.makeFolder(name(to), 0o777, true);
  for (const entry of host.list(name(from))) {
    cp(path.join(name(from), entry.name), path.join(name(to), entry.name), given);
  }
}

function rm(file: PathLike, given?: Options): void {
  const found = status(file, false, { throwIfNoEntry: !given?.force });
  if (found?.isDirectory() && !given?.recursive) {
    refuse("EISDIR", "removing a folder needs the recursive option", file);
  }
  if (found) {
    host.remove(name(file), found.isDirectory());
  }
}

export const operations = {
  access(file: PathLike, mode = 0): void {
    const bits = status(file, true)?.mode ?? 0;
    if (((bits | (bits >> 3) | (bits >> 6)) & mode) !== mode) {
      refuse("EACCES", "permission denied", file);
    }
  },
  appendFile: (file: PathLike, data: unknown, given?: Options | string) =>
    writeFile(file, data, { flag: "a", ...options(given) }),
  chmod: (file: PathLike, mode: number | string) => host.chmod(name(file), octal(mode)),
  copyFile,
  cp,
  lstat: (file: PathLike, given?: Options) => status(file, false, given),
  mkdir(folder: PathLike, given?: Options | number): void {
    host.makeFolder(name(folder), octal(options(given).mode ?? 0o777), Boolean(options(given).recursive));
  },
  mkdtemp(prefix: string): string {
    const folder = name(prefix) + crypto.randomBytes(6).toString("hex");
    host.makeFolder(folder, 0o700, false);
    return folder;
  },
  readdir(folder: PathLike, given?: Options | string): (Dirent | string)[] {
    const { recursive, withFileTypes } = options(given);
    const found = entries(name(folder), recursive);
    if (withFileTypes) {
      return found;
    }
    return found.map((entry) =>
      recursive ? path.relative(name(folder), path.join(entry.parentPath, entry.name)) : entry.name,
    );
  },
  readFile(file: PathLike, given?: Options | string): Buffer | string {
    const data = Buffer.from(host.read(name(file)));
    const { encoding } = options(given);
    return encoding ? data.toString(encoding) : data;
  },
  readlink: (file: PathLike) => host.readLink(name(file)),
  realpath: (file: PathLike) => host.realPath(name(file)),
  rename: (from: PathLike, to: PathLike) => host.rename(name(from), name(to)),
  rm,
  rmdir(folder: PathLike, given?: Options): void {
    if (!status(folder, false)?.isDirectory()) {
      refuse("ENOTDIR", "not a directory", folder);
    }
    host.remove(name(folder), Boolean(given?.recursive));
  },
  stat: (file: PathLike, given?: Options) => status(file, true, given),
  symlink: (target: PathLike, file: PathLike) => host.symlink(name(target), name(file)),
  unlink: (file: PathLike) => rm(file),
  writeFile,
};

/** Returns every operation in another form, under its name and a suffix. */
export function inForm<F>(suffix: string, wrap: (operation: (...args: any[]) => unknown) => F): Record<string, F> {
  return Object.fromEntries(Object.entries(operations).map(([key, operation]) => [key + suffix, wrap(operation)]));
}
