import type * as Aws from "@pulumi/aws";
import * as stack from "../../host/stack";
import type { ComponentResourceOptions } from "../../pulumi/options";
import type { Input, Output } from "../../pulumi/output";
import { aws, Component, derive, shortHash } from "../component";
import { defaultNetwork, openRules } from "../ec2/defaultVpc";
import { type Container, definitions, loadBalancers, taskSize } from "./containers";

interface RoleChoice {
  args?: Partial<Aws.iam.RoleArgs> & { policyArns?: string[] };
  roleArn?: Input<string>;
  skip?: boolean;
}

interface LogGroupChoice {
  args?: Aws.cloudwatch.LogGroupArgs;
  existing?: { arn?: Input<string>; name?: Input<string>; region?: Input<string> };
  skip?: boolean;
}

export interface FargateTaskDefinitionArgs extends Partial<Omit<Aws.ecs.TaskDefinitionArgs, "containerDefinitions">> {
  container?: Container;
  containers?: Record<string, Container>;
  executionRole?: RoleChoice;
  taskRole?: RoleChoice;
  logGroup?: LogGroupChoice;
}

const trustTasks = JSON.stringify({
  Version: "2012-10-17",
  Statement: [
    { Action: "sts:AssumeRole", Principal: { Service: "ecs-tasks.amazonaws.com" }, Effect: "Allow", Sid: "" },
  ],
});
const executionPolicy = "arn:aws:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy";

/** A task definition for Fargate, with its roles and log group. */
export class FargateTaskDefinition extends Component {
  declare readonly taskDefinition: Output<Aws.ecs.TaskDefinition>;
  declare readonly logGroup: Output<Aws.cloudwatch.LogGroup | undefined>;
  declare readonly taskRole: Output<Aws.iam.Role | undefined>;
  declare readonly executionRole: Output<Aws.iam.Role | undefined>;
  declare readonly loadBalancers: Output<{ containerName: string; containerPort: number; targetGroupArn: string }[]>;

  constructor(name: string, args: FargateTaskDefinitionArgs = {}, opts?: ComponentResourceOptions) {
    super("awsx:ecs:FargateTaskDefinition", name, args, opts);
    const { container, containers, executionRole, taskRole, logGroup, ...own } = args;
    this.atMostOne({ container, containers });
    const all = container
      ? [{ ...container, name: container.name ?? "container" }]
      : Object.entries(containers ?? {}).map(([key, each]) => ({ ...each, name: key }));
    if (all.length === 0) {
      this.refuse("it needs container or containers, as a plain object");
    }

    const logs = this.#logs(name, logGroup);
    const task = this.#role(`${name}-task`, [], taskRole);
    const execution = this.#role(`${name}-execution`, [executionPolicy], executionRole);
    const containerDefinitions = definitions(all, logs && { name: logs.name, region: logs.region });
    const size = own.cpu && own.memory ? undefined : taskSize(all);
    const taskDefinition = this.member("ecs.TaskDefinition", name, {
      ...own,
      family: own.family ?? derive(containerDefinitions, (text) => `${name}-${shortHash(stack.stack + text)}`),
      cpu: own.cpu ?? size?.cpu,
      memory: own.memory ?? size?.memory,
      requiresCompatibilities: ["FARGATE"],
      networkMode: "awsvpc",
      taskRoleArn: task.arn,
      executionRoleArn: execution.arn,
      containerDefinitions,
    });
    this.publish({
      taskDefinition,
      logGroup: logs?.group,
      taskRole: task.role,
      executionRole: execution.role,
      loadBalancers: loadBalancers(all),
    });
  }

  #logs(
    name: string,
    { args, existing, skip }: LogGroupChoice = {},
  ): { name: unknown; region: unknown; group?: unknown } | undefined {
    this.atMostOne({ "logGroup.args": args, "logGroup.existing": existing });
    if (skip) {
      return undefined;
    }
    if (existing?.arn) {
      const parts = derive(existing.arn, (arn: string) => arn.split(":"));
      return { name: parts[6], region: parts[3] };
    }
    const region = existing?.region ?? aws.getRegionOutput({}, { parent: this }).region;
    if (existing) {
      return { name: existing.name ?? this.refuse("logGroup.existing needs an arn or a name"), region };
    }
    const group = this.member("cloudwatch.LogGroup", name, args ?? {});
    return { name: group.name, region, group };
  }

  #role(
    name: string,
    usualPolicies: string[],
    { args, roleArn, skip }: RoleChoice = {},
  ): { arn?: unknown; role?: unknown } {
    this.atMostOne({ args, roleArn });
    if (skip || roleArn) {
      return { arn: skip ? undefined : roleArn };
    }
    const { policyArns = usualPolicies, ...own } = args ?? {};
    const role = this.member("iam.Role", name, { assumeRolePolicy: trustTasks, ...own });
    for (const policyArn of policyArns) {
      this.member("iam.RolePolicyAttachment", `${name}-${shortHash(policyArn)}`, { role: role.name, policyArn });
    }
    return { arn: role.arn, role };
  }
}

export interface FargateServiceArgs extends Omit<Aws.ecs.ServiceArgs, "launchType" | "waitForSteadyState"> {
  /** For the default VPC, which is used without a networkConfiguration. */
  assignPublicIp?: Input<boolean>;
  continueBeforeSteadyState?: Input<boolean>;
  taskDefinitionArgs?: FargateTaskDefinitionArgs;
  useClusterDefaultCapacityProviderStrategy?: boolean;
}

/** An ECS service on Fargate. */
export class FargateService extends Component {
  declare readonly service: Output<Aws.ecs.Service>;
  declare readonly taskDefinition: Output<Aws.ecs.TaskDefinition | undefined>;

  constructor(name: string, args: FargateServiceArgs = {}, opts?: ComponentResourceOptions) {
    super("awsx:ecs:FargateService", name, args, opts);
    const {
      assignPublicIp,
      continueBeforeSteadyState,
      taskDefinitionArgs,
      useClusterDefaultCapacityProviderStrategy: byCluster,
      ...own
    } = args;
    this.atMostOne({ taskDefinition: own.taskDefinition, taskDefinitionArgs });
    this.atMostOne({ networkConfiguration: own.networkConfiguration, assignPublicIp });
    this.atMostOne({
      capacityProviderStrategies: own.capacityProviderStrategies,
      useClusterDefaultCapacityProviderStrategy: byCluster || undefined,
    });

    const task = taskDefinitionArgs && new FargateTaskDefinition(name, taskDefinitionArgs, { parent: this });
    const service = this.member("ecs.Service", name, {
      ...own,
      cluster: aws.ecs.Cluster.isInstance(own.cluster) ? (own.cluster as any).arn : own.cluster,
      desiredCount: own.desiredCount ?? 1,
      launchType: own.capacityProviderStrategies || byCluster ? undefined : "FARGATE",
      loadBalancers: own.loadBalancers ?? task?.loadBalancers,
      networkConfiguration: own.networkConfiguration ?? this.#defaultNetwork(name, assignPublicIp ?? false),
      taskDefinition:
        own.taskDefinition ??
        (task?.taskDefinition as Output<any> | undefined)?.arn ??
        this.refuse("it needs taskDefinition or taskDefinitionArgs"),
      waitForSteadyState: derive(continueBeforeSteadyState, (hurry) => !hurry),
    });
    this.publish({ service, taskDefinition: task?.taskDefinition });
  }

  #defaultNetwork(name: string, assignPublicIp: Input<boolean>): object {
    const { vpcId, publicSubnetIds, privateSubnetIds } = defaultNetwork({ parent: this });
    const group = this.member("ec2.SecurityGroup", `${name}-sg`, { vpcId, ...openRules() });
    const subnets = derive([assignPublicIp, publicSubnetIds, privateSubnetIds], ([open, publicIds, privateIds]) => {
      if (!open && privateIds.length === 0) {
        this.refuse("the default VPC has no private subnets: set assignPublicIp, or give a networkConfiguration");
      }
      return open ? publicIds : privateIds;
    });
    return { subnets, assignPublicIp, securityGroups: [group.id] };
  }
}
