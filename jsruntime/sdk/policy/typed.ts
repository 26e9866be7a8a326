import type {
  InputsOf,
  OutputsOf,
  Remedy,
  ReportViolation,
  ResourceClass,
  ResourceRemediation,
  ResourceValidation,
  ResourceValidationArgs,
  StackValidation,
  StackValidationArgs,
} from "./types";

/** Returns the token of a resource class, or of the only type that a check is for. */
export function tokenOf(owner: unknown): string | undefined {
  const token = (owner as { __pulumiType?: string } | undefined)?.__pulumiType;
  return token && !token.includes(":") ? `pulumi:providers:${token}` : token;
}

export function isOfType(token: string, type: ResourceClass): boolean {
  const own = tokenOf(type);
  return own ? own === token : (type as any).isInstance?.({ __pulumiType: token }) === true;
}

function forType<F extends Function>(type: ResourceClass, check: F): F {
  if (typeof type !== "function") {
    throw new TypeError("expected a resource class, such as aws.s3.Bucket");
  }
  return Object.assign(check, { __pulumiType: tokenOf(type) });
}

export function validateResourceOfType<Args>(
  type: ResourceClass<Args>,
  validate: (props: InputsOf<Args>, args: ResourceValidationArgs, report: ReportViolation) => Promise<void> | void,
): ResourceValidation {
  return forType<ResourceValidation>(type, (args, report) =>
    args.isType(type) ? validate(args.props as never, args, report) : undefined,
  );
}

export function remediateResourceOfType<Args>(
  type: ResourceClass<Args>,
  remediate: (props: InputsOf<Args>, args: ResourceValidationArgs) => Remedy,
): ResourceRemediation {
  return forType<ResourceRemediation>(type, (args) =>
    args.isType(type) ? remediate(args.props as never, args) : undefined,
  );
}

/** Makes a validation and a remediation from one function, which reports problems and returns the fixed inputs. */
export function validateRemediateResourceOfType<Args>(
  type: ResourceClass<Args>,
  both: (props: InputsOf<Args>, args: ResourceValidationArgs, report: ReportViolation) => Remedy,
): { validateResource: ResourceValidation; remediateResource: ResourceRemediation } {
  return {
    validateResource: validateResourceOfType(
      type,
      async (props, args, report) => void (await both(props, args, report)),
    ),
    remediateResource: remediateResourceOfType(type, (props, args) => both(props, args, () => {})),
  };
}

/** Calls validate only if the stack has a resource of the type. */
export function validateStackResourcesOfType<Instance>(
  type: ResourceClass<any, Instance>,
  validate: (
    resources: OutputsOf<Instance>[],
    args: StackValidationArgs,
    report: ReportViolation,
  ) => Promise<void> | void,
): StackValidation {
  return forType<StackValidation>(type, (args, report) => {
    const resources = args.resources.filter((resource) => resource.isType(type));
    return resources.length > 0
      ? validate(
          resources.map((resource) => resource.props as never),
          { ...args, resources },
          report,
        )
      : undefined;
  });
}
