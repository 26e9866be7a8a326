// What boundary.go gives the SDK.

/** Fails the run, even if the error that the caller throws next is caught. */
export function reach(error: Error): void;
