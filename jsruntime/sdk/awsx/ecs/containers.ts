import type * as Aws from "@pulumi/aws";
import type { Input, Output } from "../../pulumi/output";
import { derive, sortKeys } from "../component";

export interface PortMapping {
  containerPort?: Input<number>;
  hostPort?: Input<number>;
  /** Puts the container behind a load balancer, and is the default for both ports. */
  targetGroup?: Input<Aws.lb.TargetGroup>;
  [setting: string]: unknown;
}

/** A container definition, as ECS takes it. */
export interface Container {
  name?: Input<string>;
  image: Input<string>;
  cpu?: Input<number>;
  memory?: Input<number>;
  memoryReservation?: Input<number>;
  portMappings?: Input<Input<PortMapping>[]>;
  [setting: string]: unknown;
}

function ports({ portMappings }: Container): Output<unknown> {
  return derive(portMappings, (all?: any[]) =>
    all?.map(({ name, containerPortRange, appProtocol, containerPort, hostPort, protocol, targetGroup }) => ({
      name,
      containerPortRange,
      appProtocol,
      containerPort: containerPort ?? hostPort ?? targetGroup?.port,
      hostPort: hostPort ?? targetGroup?.port ?? containerPort,
      protocol,
    })),
  );
}

/** Returns the JSON of containers that all have names. Those that say nothing of logs write to the given group. */
export function definitions(
  containers: Container[],
  logs: { name: unknown; region: unknown } | undefined,
): Output<string> {
  const each = containers.map((container) =>
    derive(
      [{ ...container, portMappings: container.portMappings && [] }, ports(container), logs],
      ([given, portMappings, group]) => {
        // Pulumi's awsx gets its arguments with sorted keys, and the task's default family is a hash of the text.
        const definition = { ...sortKeys(given), portMappings };
        definition.logConfiguration ??= group && {
          logDriver: "awslogs",
          options: { "awslogs-group": group.name, "awslogs-region": group.region, "awslogs-stream-prefix": given.name },
        };
        return definition;
      },
    ),
  );
  return derive(each, (all: any[]) => JSON.stringify(all.toSorted((a, b) => a.name.localeCompare(b.name))));
}

/** Returns a service's loadBalancers, from the port mappings that name a target group. */
export function loadBalancers(containers: Container[]): Output<unknown> {
  return derive(
    containers.map(({ name, portMappings = [] }) => [name, portMappings]),
    (all: [string, any[]][]) =>
      all.flatMap(([containerName, mappings]) =>
        mappings.flatMap(({ targetGroup: group }) =>
          group ? { containerName, containerPort: group.port, targetGroupArn: group.arn } : [],
        ),
      ),
  );
}

/** Fargate's task sizes: CPU units, and the least and most memory in MiB with the step between. */
const sizes = [
  [256, 512, 512, 512],
  [256, 1024, 2048, 1024],
  [512, 1024, 4096, 1024],
  [1024, 2048, 8192, 1024],
  [2048, 4096, 16384, 1024],
  [4096, 8192, 30720, 1024],
  [8192, 16384, 61440, 4096],
  [16384, 32768, 122880, 8192],
];

/** Returns the smallest task that holds the containers. */
export function taskSize(containers: Container[]): Output<{ cpu: string; memory: string }> {
  return derive(
    containers.map((container) => [container.cpu, container.memoryReservation ?? container.memory]),
    (needs: (number | undefined)[][]) => {
      const [cpu, memory] = [0, 1].map((i) => needs.reduce((sum, need) => sum + (need[i] ?? 0), 0));
      const size = sizes.find(([units, , most]) => units >= cpu && most >= memory);
      if (!size) {
        throw new Error(`no Fargate task has ${cpu} CPU units and ${memory} MiB: set the task's own cpu and memory`);
      }
      const [units, least, , step] = size;
      return { cpu: String(units), memory: String(Math.max(least, Math.ceil(memory / step) * step)) };
    },
  );
}
