import * as stack from "../host/stack";

export interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  name: string;
  ext: string;
}

function text(path: unknown): string {
  if (typeof path !== "string") {
    throw new TypeError(
      `a path must be a string, and this is ${path === null ? "null" : typeof path}. If it is an Output, use apply`,
    );
  }
  return path;
}

/** Returns Node's path module for one style of path. Its functions do not use `this`. */
export function paths(sep: string, clean: (path: string) => string, volume: (path: string) => string) {
  const separators = sep === "/" ? /\// : /[\\/]/;
  const isSeparator = (character: string | undefined) => character === "/" || character === sep;
  const isAbsolute = (path: string) => isSeparator(text(path)[volume(path).length]);

  function normalize(path: string): string {
    const cleaned = clean(text(path));
    return isSeparator(path.at(-1)) && !cleaned.endsWith(sep) ? cleaned + sep : cleaned;
  }

  function resolve(...parts: string[]): string {
    return clean(parts.reduce((whole, part) => (isAbsolute(part) ? part : whole + sep + part), stack.directory));
  }

  function relative(from: string, to: string): string {
    const [up, down] = [from, to].map((path) => resolve(path).split(separators).filter(Boolean));
    while (up.length > 0 && up[0] === down[0]) {
      up.shift();
      down.shift();
    }
    return [...up.map(() => ".."), ...down].join(sep);
  }

  function parse(path: string): ParsedPath {
    const root = text(path).slice(0, volume(path).length + (isAbsolute(path) ? 1 : 0));
    let end = path.length;
    while (end > root.length && isSeparator(path[end - 1])) {
      end--;
    }
    let start = end;
    while (start > root.length && !isSeparator(path[start - 1])) {
      start--;
    }
    const base = path.slice(start, end);
    const dot = base.lastIndexOf(".");
    const ext = dot > 0 && base !== ".." ? base.slice(dot) : "";
    return {
      root,
      dir: start > root.length ? path.slice(0, start - 1) : root,
      base,
      ext,
      name: base.slice(0, base.length - ext.length),
    };
  }

  function format({ root = "", dir, base, name = "", ext = "" }: Partial<ParsedPath>): string {
    const file = base || name + (ext && !ext.startsWith(".") ? `.${ext}` : ext);
    return !dir || dir === root ? root + file : dir + sep + file;
  }

  function basename(path: string, suffix = ""): string {
    const { base } = parse(path);
    return base.endsWith(suffix) && (base !== suffix || path === suffix)
      ? base.slice(0, base.length - suffix.length)
      : base;
  }

  return {
    sep,
    delimiter: sep === "/" ? ":" : ";",
    basename,
    dirname: (path: string) => parse(path).dir || ".",
    extname: (path: string) => parse(path).ext,
    format,
    isAbsolute,
    join: (...parts: string[]) => normalize(parts.filter(text).join(sep)),
    normalize,
    parse,
    relative,
    resolve,
  };
}
