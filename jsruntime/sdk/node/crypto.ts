import { missingMembers } from "../globals/missing";
import * as host from "../host/bytes";
import { Buffer } from "./buffer";

type Data = string | Uint8Array | Buffer;

function bytes(data: Data): Uint8Array {
  return Buffer.from(data).bytes;
}

class Hash {
  readonly #parts: Buffer[] = [];
  readonly #sum: (data: Uint8Array) => ArrayBuffer;

  constructor(sum: (data: Uint8Array) => ArrayBuffer) {
    this.#sum = sum;
    // A hash that does not exist is refused here, where its name was given.
    sum(new Uint8Array());
  }

  update(data: Data, encoding?: string): this {
    this.#parts.push(Buffer.from(data, encoding));
    return this;
  }

  copy(): Hash {
    return new Hash(this.#sum).update(Buffer.concat(this.#parts));
  }

  digest(encoding?: string): Buffer | string {
    const sum = Buffer.from(this.#sum(Buffer.concat(this.#parts).bytes));
    return encoding && encoding !== "buffer" ? sum.toString(encoding) : sum;
  }
}

function createHash(name: string): Hash {
  return new Hash((data) => host.digest(name, data));
}

function randomBytes(length: number, callback?: (error: null, data: Buffer) => void): Buffer {
  const data = Buffer.from(host.random(length));
  if (callback) {
    void Promise.resolve().then(() => callback(null, data));
  }
  return data;
}

function getRandomValues<T extends ArrayBufferView>(array: T): T {
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength).set(randomBytes(array.byteLength));
  return array;
}

function randomInt(first: number, second?: number): number {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max) || max <= min) {
    throw new RangeError("randomInt takes whole numbers, the second above the first");
  }
  // With 128 bits to divide, the bias is below 2^-74.
  return min + Number(BigInt(`0x${randomBytes(16).toString("hex")}`) % BigInt(max - min));
}

function randomUUID(): string {
  const id = randomBytes(16);
  id[6] = (id[6] & 0x0f) | 0x40;
  id[8] = (id[8] & 0x3f) | 0x80;
  return id.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function timingSafeEqual(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) {
    throw new RangeError("timingSafeEqual takes buffers of one length");
  }
  return a.reduce((difference, byte, i) => difference | (byte ^ b[i]), 0) === 0;
}

export default {
  createHash,
  createHmac: (name: string, key: Data) => new Hash((data) => host.hmac(name, bytes(key), data)),
  hash: (name: string, data: Data, encoding = "hex") => createHash(name).update(data).digest(encoding),
  pbkdf2Sync: (password: Data, salt: Data, rounds: number, length: number, name: string) =>
    Buffer.from(host.pbkdf2(name, bytes(password), bytes(salt), rounds, length)),
  getRandomValues,
  randomBytes,
  randomFillSync: getRandomValues,
  randomInt,
  randomUUID,
  timingSafeEqual,
  ...missingMembers(
    "crypto",
    "createCipheriv createDecipheriv createDiffieHellman createECDH createPrivateKey createPublicKey createSecretKey " +
      "createSign createVerify generateKeyPair generateKeyPairSync hkdfSync pbkdf2 privateDecrypt publicEncrypt " +
      "scrypt scryptSync sign verify X509Certificate",
  ),
};
