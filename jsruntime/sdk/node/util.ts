import { deepEqual } from "../globals/equal";
import { format, inspect } from "../globals/inspect";
import { missingMembers } from "../globals/missing";
import { Buffer } from "./buffer";

type Callable = (this: unknown, ...args: any[]) => any;

const custom = Symbol.for("nodejs.util.promisify.custom");

function promisify(original: Callable & { [custom]?: Callable }): Callable {
  return (
    original[custom] ??
    function (...args) {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error: unknown, result: unknown) => (error ? reject(error) : resolve(result)));
      });
    }
  );
}
promisify.custom = custom;

class TextEncoder {
  readonly encoding = "utf-8";

  encode(text = ""): Uint8Array {
    return new Uint8Array(Buffer.from(text).buffer as ArrayBuffer);
  }
}

class TextDecoder {
  constructor(readonly encoding = "utf-8") {}

  decode(data: ArrayBuffer | Uint8Array = new Uint8Array()): string {
    return Buffer.from(data)
      .toString(this.encoding)
      .replace(/^\ufeff/, "");
  }
}

const is = (type: Function) => (value: unknown) => value instanceof type;

export default {
  callbackify: (original: Callable): Callable =>
    function (...args) {
      const callback = args.pop();
      original.apply(this, args).then((result: unknown) => callback(null, result), callback);
    },
  debuglog: () => () => {},
  deprecate: (original: Callable) => original,
  format,
  inherits(child: Function, parent: Function): void {
    Object.setPrototypeOf(Object.assign(child, { super_: parent }).prototype, parent.prototype);
  },
  inspect,
  isArray: Array.isArray,
  isDeepStrictEqual: (a: unknown, b: unknown) => deepEqual(a, b, true),
  promisify,
  TextDecoder,
  TextEncoder,
  types: {
    isDate: is(Date),
    isMap: is(Map),
    isNativeError: is(Error),
    isPromise: is(Promise),
    isRegExp: is(RegExp),
    isSet: is(Set),
    isUint8Array: is(Uint8Array),
  },
  ...missingMembers("util", "parseArgs parseEnv styleText"),
};
