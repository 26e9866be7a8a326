import * as host from "../host/bytes";

const encodings = /^(utf-?8|hex|base64(url)?|latin1|binary|ascii|utf-?16le|ucs-?2)$/i;

type Replaced = "fill" | "includes" | "indexOf" | "slice" | "subarray" | "toString";

// Node's versions of these methods, and its static from, do not fit Uint8Array's types.
const Bytes: new (source: any, offset?: number, length?: number) => Omit<Uint8Array, Replaced> = Uint8Array;

export class Buffer extends Bytes {
  static from(value: any, encodingOrOffset?: string | number, length?: number): Buffer {
    if (typeof value === "string") {
      return new Buffer(host.encode(value, typeof encodingOrOffset === "string" ? encodingOrOffset : "utf8"));
    }
    if (value instanceof ArrayBuffer) {
      return new Buffer(value, encodingOrOffset as number, length);
    }
    const items = value?.type === "Buffer" ? value.data : value;
    // An Output has a length too, which is not a number.
    if (typeof items?.length !== "number") {
      throw new TypeError("expected a string, a Buffer or an array of bytes. If this is an Output, use apply");
    }
    return new Buffer(items);
  }

  static alloc(size: number, fill?: string | number | Uint8Array, encoding?: string): Buffer {
    return new Buffer(size).fill(fill ?? 0, 0, size, encoding);
  }

  static allocUnsafe(size: number): Buffer {
    return new Buffer(size);
  }

  static isBuffer(value: unknown): value is Buffer {
    return value instanceof Buffer;
  }

  static isEncoding(name: string): boolean {
    return encodings.test(name);
  }

  static byteLength(value: string | { byteLength: number }, encoding?: string): number {
    return (typeof value === "string" ? Buffer.from(value, encoding) : value).byteLength;
  }

  static concat(parts: ArrayLike<number>[], length = parts.reduce((sum, part) => sum + part.length, 0)): Buffer {
    const whole = new Buffer(length);
    let offset = 0;
    for (const part of parts) {
      offset += Buffer.from(part).copy(whole, offset);
    }
    return whole;
  }

  static compare(a: ArrayLike<number>, b: ArrayLike<number>): number {
    for (let i = 0; i < a.length && i < b.length; i++) {
      if (a[i] !== b[i]) {
        return Math.sign(a[i] - b[i]);
      }
    }
    return Math.sign(a.length - b.length);
  }

  /** This buffer, under the type that it has at run time. */
  get bytes(): Uint8Array {
    return this as unknown as Uint8Array;
  }

  override toString(encoding?: string | null, start?: number, end?: number): string {
    return host.decode(this.subarray(start, end).bytes, encoding || "utf8");
  }

  toJSON(): { type: "Buffer"; data: number[] } {
    return { type: "Buffer", data: Array.from(this.bytes) };
  }

  subarray(start?: number, end?: number): Buffer {
    return Uint8Array.prototype.subarray.call(this, start, end) as unknown as Buffer;
  }

  slice(start?: number, end?: number): Buffer {
    return this.subarray(start, end);
  }

  fill(value: string | number | Uint8Array, start = 0, end = this.length, encoding?: string): this {
    if (typeof value === "number") {
      Uint8Array.prototype.fill.call(this, value, start, end);
      return this;
    }
    const pattern = Buffer.from(value, encoding);
    for (let i = start; i < end; i++) {
      this[i] = pattern[(i - start) % pattern.length];
    }
    return this;
  }

  copy(target: Buffer, at = 0, start?: number, end?: number): number {
    const part = this.subarray(start, end).subarray(0, Math.max(0, target.length - at));
    target.set(part, Math.min(at, target.length));
    return part.length;
  }

  write(text: string, ...rest: (string | number | undefined)[]): number {
    const [offset, length] = rest.filter((arg) => typeof arg === "number");
    return Buffer.from(
      text,
      rest.find((arg) => typeof arg === "string"),
    ).copy(this, offset, 0, length);
  }

  equals(other: ArrayLike<number>): boolean {
    return Buffer.compare(this, other) === 0;
  }

  compare(other: ArrayLike<number>): number {
    return Buffer.compare(this, other);
  }

  indexOf(value: string | number | Uint8Array, from?: number): number {
    const wanted = Buffer.from(typeof value === "number" ? [value] : value);
    return this.toString("latin1").indexOf(
      wanted.toString("latin1"),
      from !== undefined && from < 0 ? this.length + from : from,
    );
  }

  includes(value: string | number | Uint8Array, from?: number): boolean {
    return this.indexOf(value, from) >= 0;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `<Buffer${this.toString("hex", 0, 50).replace(/../g, " $&")}${this.length > 50 ? " ..." : ""}>`;
  }
}

// readUInt32BE and its kin are DataView's methods under other names.
for (const [name, type, size] of [
  ["UInt8", "Uint8", 1],
  ["Int8", "Int8", 1],
  ["UInt16", "Uint16", 2],
  ["Int16", "Int16", 2],
  ["UInt32", "Uint32", 4],
  ["Int32", "Int32", 4],
  ["BigUInt64", "BigUint64", 8],
  ["BigInt64", "BigInt64", 8],
  ["Float", "Float32", 4],
  ["Double", "Float64", 8],
] as const) {
  for (const order of size === 1 ? [""] : ["BE", "LE"]) {
    const view = (buffer: Buffer): any => new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
    Object.assign(Buffer.prototype, {
      [`read${name}${order}`](this: Buffer, offset = 0) {
        return view(this)[`get${type}`](offset, order === "LE");
      },
      [`write${name}${order}`](this: Buffer, value: number | bigint, offset = 0) {
        view(this)[`set${type}`](offset, value, order === "LE");
        return offset + size;
      },
    });
  }
}

export function atob(text: string): string {
  return Buffer.from(String(text), "base64").toString("latin1");
}

export function btoa(text: string): string {
  if ([...String(text)].some((character) => character > "\xff")) {
    throw new Error('btoa takes Latin-1 text only: use Buffer.from(text).toString("base64")');
  }
  return Buffer.from(String(text), "latin1").toString("base64");
}
