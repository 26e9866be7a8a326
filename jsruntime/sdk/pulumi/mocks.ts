// The parts of pulumi.runtime that are for unit tests.
import * as stack from "../host/stack";

export interface MockResourceArgs {
  type: string;
  name: string;
  inputs: any;
  provider?: string;
  custom?: boolean;
  /** The id to read or import, or "". */
  id?: string;
}

export interface MockCallArgs {
  token: string;
  inputs: any;
  provider?: string;
}

export type MockResourceResult = { id: string | undefined; state: Record<string, any> };
export type MockCallResult = Record<string, any>;

export interface Mocks {
  newResource(args: MockResourceArgs): MockResourceResult | Promise<MockResourceResult>;
  call(args: MockCallArgs): MockCallResult | Promise<MockCallResult>;
}

function testing(name: string): NonNullable<typeof stack.testing> {
  if (!stack.testing) {
    throw new Error(`pulumi.runtime.${name} is for the test files that \`cairn test\` runs`);
  }
  return stack.testing;
}

export function setMocks(
  mocks: Mocks,
  project?: string,
  stackName?: string,
  preview?: boolean,
  organization?: string,
): Promise<void> {
  testing("setMocks").setMocks(mocks, project ?? "", stackName ?? "", organization ?? "", preview ?? false);
  return Promise.resolve();
}

/** The key has its namespace. */
export function setConfig(key: string, value: string): void {
  testing("setConfig").setConfig({ [key]: value }, [], false);
}

export function setAllConfig(values: Record<string, string>, secretKeys: string[] = []): void {
  testing("setAllConfig").setConfig(values, secretKeys, true);
}
