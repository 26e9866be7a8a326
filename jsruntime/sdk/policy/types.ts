import type { Unwrap } from "../pulumi/output";

export type EnforcementLevel = "advisory" | "mandatory" | "remediate" | "disabled";
export type Severity = "low" | "medium" | "high" | "critical";

/** By policy name, or "all": a level, or settings that may include one. */
export type PolicyPackConfig = Record<
  string,
  EnforcementLevel | { enforcementLevel?: EnforcementLevel; [setting: string]: any }
>;

export interface PolicyPackArgs {
  policies: Policies;
  /** For the policies that name none. The default is advisory. */
  enforcementLevel?: EnforcementLevel;
  [metadata: string]: unknown;
}

export type Policies = (ResourceValidationPolicy | StackValidationPolicy)[];
export type PolicyConfigJSONSchema = Record<string, any>;

export interface PolicyConfigSchema {
  properties: Record<string, PolicyConfigJSONSchema>;
  required?: string[];
}

export interface Policy {
  name: string;
  description: string;
  enforcementLevel?: EnforcementLevel;
  configSchema?: PolicyConfigSchema;
  displayName?: string;
  severity?: Severity;
  framework?: Record<string, string>;
  tags?: string[];
  remediationSteps?: string;
  url?: string;
}

export interface ResourceValidationPolicy extends Policy {
  validateResource?: ResourceValidation | ResourceValidation[];
  remediateResource?: ResourceRemediation;
}

export interface StackValidationPolicy extends Policy {
  validateStack: StackValidation;
}

export type Props = Record<string, any>;
/** New inputs, or nothing to leave them alone. */
export type Remedy = Props | void | Promise<Props | void>;
export type ReportViolation = (message: string, urn?: string) => void;
export type ResourceValidation = (args: ResourceValidationArgs, report: ReportViolation) => Promise<void> | void;
export type ResourceRemediation = (args: ResourceValidationArgs) => Remedy;
export type StackValidation = (args: StackValidationArgs, report: ReportViolation) => Promise<void> | void;

export type ResourceClass<Args = any, Instance = unknown> = new (name: string, args: Args, ...rest: any[]) => Instance;
export type InputsOf<Args> = Unwrap<NonNullable<Args>>;
export type OutputsOf<Instance> = { [K in keyof Instance]: Unwrap<Instance[K]> };

export interface PolicyArgs {
  /** Returns the policy's config. */
  getConfig<T extends object>(): T;
  /** Returns one value of the policy's config, or else of the stack's. */
  getConfig<T = string>(key: string): T | undefined;
  /** Always empty: Cairn's stacks have no tags. */
  stackTags: ReadonlyMap<string, string>;
  notApplicable(reason?: string): never;
}

export interface PolicyProviderResource {
  type: string;
  urn: string;
  name: string;
  props: Props;
}

export interface PolicyCustomTimeouts {
  createSeconds: number;
  updateSeconds: number;
  deleteSeconds: number;
}

export interface PolicyResourceOptions {
  protect: boolean;
  ignoreChanges: string[];
  deleteBeforeReplace?: boolean;
  aliases: string[];
  customTimeouts: PolicyCustomTimeouts;
  additionalSecretOutputs: string[];
  parent?: string;
}

interface Judged extends PolicyProviderResource {
  opts: PolicyResourceOptions;
  provider?: PolicyProviderResource;
  /** In US dollars, and undefined if the resource is unpriced. Pulumi has no such field. */
  monthlyCost?: number;
  isType(type: ResourceClass): boolean;
}

export interface ResourceValidationArgs extends Judged, PolicyArgs {
  asType<Args>(type: ResourceClass<Args>): InputsOf<Args> | undefined;
}

export interface PolicyResource extends Judged {
  parent?: PolicyResource;
  dependencies: PolicyResource[];
  propertyDependencies: Record<string, PolicyResource[]>;
  asType<Instance>(type: ResourceClass<any, Instance>): OutputsOf<Instance> | undefined;
}

export interface StackValidationArgs extends PolicyArgs {
  resources: PolicyResource[];
  /** US dollars a month before and after the run, and how many resources that leaves out. Pulumi has no such field. */
  cost: { before: number; monthly: number; unpriced: number };
}
