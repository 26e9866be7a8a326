// What internal/nodejs/timers.go gives the SDK.

export type Handle = { readonly timer: unique symbol };

export function start(callback: () => void, milliseconds: number): Handle;
export function cancel(timer: Handle): void;
/** A program does not wait for a timer in the background. */
export function setBackground(timer: Handle, background: boolean): void;
