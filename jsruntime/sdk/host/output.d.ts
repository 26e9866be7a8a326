// What output_module.go gives the SDK.
// Outputs live in Go; the Output class is only their prototype.

export interface State {
  /** Undefined if not known. */
  value: unknown;
  known: boolean;
  secret: boolean;
}

/** Returns the Output of a value with every Output and promise inside it replaced by its own value. */
export function unwrap(value: unknown): any;
export function apply(output: object, callback: (value: any) => unknown): any;
/** Like apply, for a callback that declares no resource. Skipping it leaves the preview complete. */
export function derive(output: object, callback: (value: any) => unknown): any;
export function lift(output: object, key: string): any;
export function withSecrecy(output: object, secret: boolean): any;
/** Makes an Output secret. Unlike withSecrecy, it does not have the same text masked elsewhere. */
export function asUnscrubbedSecret(output: object): any;
/** Calls back when the Output has settled, even if it is unknown. */
export function observe(output: object, callback: (state: State) => void): void;
/** Returns undefined until the Output has settled. */
export function peek(output: object): State | undefined;
export function deferred(): [output: any, resolve: (source: unknown) => void];
