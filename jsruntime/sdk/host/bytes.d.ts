// What internal/nodejs/bytes.go gives the SDK.
// Encodings and hashes go by Node's names, and one that is not there throws.

export function encode(text: string, encoding: string): ArrayBuffer;
export function decode(data: Uint8Array, encoding: string): string;
export function graphemes(text: string): Iterable<string>;
export function digest(hash: string, data: Uint8Array): ArrayBuffer;
export function hmac(hash: string, key: Uint8Array, data: Uint8Array): ArrayBuffer;
export function pbkdf2(
  hash: string,
  password: Uint8Array,
  salt: Uint8Array,
  rounds: number,
  length: number,
): ArrayBuffer;
export function random(length: number): ArrayBuffer;
