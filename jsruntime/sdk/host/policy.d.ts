// What policy.go gives the SDK. It exists only in a policy pack's runtime.

/** Reading an unknown in props throws, and defers the policy. */
export interface Subject {
  urn: string;
  type: string;
  name: string;
  props: Record<string, any>;
  /** A stack's resources have edges, as URNs. */
  edges: { parent: string; all: string[]; byProperty: Record<string, string[]> };
}

export interface Call {
  config: Record<string, any>;
  stackConfig(key: string): any;
  cost: { before: number; monthly: number; unpriced: number };
  resource?: Subject;
  resources: Subject[];
}

export interface Reply {
  report(message: string, urn: string, level: string): void;
  /** From now on an unknown reads as an Output, so that a remediation's result can be copied. */
  reading(): void;
  end(inputs: unknown): void;
}

export type Kind = "fix" | "resource" | "stack";

/** The manifest is JSON. */
export function serve(
  manifest: string,
  evaluate: (policy: number, kind: Kind, call: Call, reply: Reply) => Promise<void>,
): void;
