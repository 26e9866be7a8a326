// What stack.go gives the SDK.

export const organization: string;
export const project: string;
export const stack: string;
export const preview: boolean;
/** The project's folder. */
export const root: string;
/** The working directory. */
export const directory: string;

export function configKeys(): string[];
/** The text of a list or a map is JSON. `tracked` says that the program gets it only in a secret Output. */
export function config(key: string, tracked?: boolean): { text: string; secret: boolean } | undefined;
export function log(severity: "debug" | "info" | "warning" | "error", message: string, resource?: object): void;
/** Throws unless the version of Pulumi that the SDK follows is in a range. */
export function sdkSatisfies(range: string): void;
/** Returns the file and line of the user's code that is running, or "". */
export function caller(): string;

/** Only under `cairn lint`: takes a finding at the running line. */
export const notice: ((rule: string, message: string) => void) | undefined;
/** Only under `cairn test`. */
export const testing:
  | {
      setMocks(mocks: object, project: string, stack: string, organization: string, preview: boolean): void;
      setConfig(values: Record<string, string>, secretKeys: string[], replace: boolean): void;
    }
  | undefined;
