// What internal/nodejs/files.go gives the SDK.
// Relative paths start at the project's folder, and errors have Node's codes.

export function read(path: string): ArrayBuffer;
export function write(path: string, data: Uint8Array, flag: string, mode: number): void;
export function stat(path: string, followLinks: boolean): { mode: number; size: number; mtimeMs: number };
/** Sorted by name. A mode has the kind of file only. */
export function list(path: string): { name: string; mode: number }[];
export function makeFolder(path: string, mode: number, recursive: boolean): void;
export function remove(path: string, recursive: boolean): void;
export function rename(from: string, to: string): void;
export function symlink(target: string, path: string): void;
export function chmod(path: string, mode: number): void;
export function readLink(path: string): string;
export function realPath(path: string): string;

export const separator: string;
export function clean(path: string): string;
export function cleanPosix(path: string): string;
/** Returns a path's drive or share on Windows, and "" elsewhere. */
export function volume(path: string): string;
