// What declare.go and call.go give the SDK. Inputs and options may hold, or be, Outputs and promises.

/** Whether the program is to run as it did in the first release. */
export const firstFormat: boolean;

export function declare(
  resource: object,
  type: string,
  name: string,
  custom: boolean,
  parent: unknown,
  inputs: unknown,
  options: unknown,
): void;
/** Gives the instances of a class properties that make their Output when read. */
export function defineOutputs(prototype: object, names: string[]): void;
export function property(resource: object, name: string): any;
export function identify(resource: object): { type: string; name: string };
export function registerOutputs(resource: object, outputs: unknown): void;
/** Makes what depends on a component wait until the promise of its initialize has settled. */
export function initializing(resource: object, promise: Promise<unknown>): void;
/** Gives props and options as a transform sees them: the resource's own, and then what a transform has returned. */
export interface TransformArguments {
  first(): any;
  next(props: unknown, opts: unknown): Promise<any>;
}
/** Sets what is called before each registration. It returns a promise of new props and opts, or nothing. */
export function setTransformer(
  transformer: (resource: any, source: TransformArguments) => Promise<object> | undefined,
): void;
/** Calls a provider's function, and returns an Output. */
export function call(token: string, args: unknown, options: unknown): any;
export function callPromise(token: string, args: unknown, options: unknown): Promise<any>;
