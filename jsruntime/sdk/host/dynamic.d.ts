// What dynamic_serve.go gives the SDK.

/** Calls one of a provider's methods. The result is null if there is no such method. */
export type Server = (
  method: string,
  args: unknown[],
  resolve: (result: unknown) => void,
  reject: (error: unknown) => void,
) => void;

export function attach(resource: object, server: Server): void;
/** Reads today's config, even in a program that is being run again from history. */
export function config(key: string): string | null;
/** Says whether the running code was called by a dynamic provider. */
export function inProvider(): boolean;
